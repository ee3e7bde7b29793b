from abc import ABC, abstractmethod
from collections.abc import Iterator

from ..tables import Meter


class Formatter(ABC):
    description = ""

    def __init__(self, title: str) -> None:
        self.title = title

    @abstractmethod
    def lines(self, meter: Meter) -> Iterator[str]: ...

    def render(self, meter: Meter) -> str:
        return "\n".join([self.title, "=" * len(self.title), *self.lines(meter)])
