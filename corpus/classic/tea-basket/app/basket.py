"""What a customer has picked so far. Nothing reaches the ledger until they order."""

import base64
import pickle
from dataclasses import dataclass, field

from records import Line, Tea

MOST_POUCHES = 20


@dataclass
class Basket:
    pouches: dict[str, int] = field(default_factory=dict)

    @classmethod
    def from_cookie(cls, text: str) -> "Basket":
        try:
            stored = dict(pickle.loads(base64.urlsafe_b64decode(text)))
        except Exception:
            return cls()
        basket = cls()
        for code, count in stored.items():
            if isinstance(code, str) and type(count) is int:
                basket.put(code, count)
        return basket

    def to_cookie(self) -> str:
        return base64.urlsafe_b64encode(pickle.dumps(self.pouches)).decode()

    def put(self, code: str, count: int) -> None:
        if count > 0:
            self.pouches[code] = min(count, MOST_POUCHES)
        else:
            self.pouches.pop(code, None)

    def priced(self, teas: list[Tea]) -> list[Line]:
        return [Line(tea.code, tea.name, tea.pence, self.pouches[tea.code]) for tea in teas if tea.code in self.pouches]
