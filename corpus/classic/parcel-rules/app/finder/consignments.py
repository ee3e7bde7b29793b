from dataclasses import dataclass
from typing import Any

import yaml

MOST_PARCELS = 50


@dataclass(frozen=True)
class Parcel:
    ref: str
    kg: float
    cm: float

    def __post_init__(self) -> None:
        if not (isinstance(self.ref, str) and len(self.ref) <= 40 and 0 < self.kg < 10_000 and 0 < self.cm < 10_000):
            raise ValueError("out of range")

    def fits(self, depot: dict[str, Any]) -> bool:
        return self.kg <= depot["max_kg"] and self.cm <= depot["max_cm"]


def read_parcels(document: bytes) -> list[Parcel]:
    """References keep their leading zeros. A document that cannot be read has no parcels."""
    try:
        entries = yaml.load(document, Loader=yaml.BaseLoader)["parcels"]
        return [Parcel(entry["ref"], float(entry["kg"]), float(entry["cm"])) for entry in entries]
    except (yaml.YAMLError, KeyError, TypeError, ValueError, OverflowError, RecursionError):
        return []
