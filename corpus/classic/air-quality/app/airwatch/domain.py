from dataclasses import dataclass
from enum import Enum

DIMENSIONS = ("station", "ward", "setting", "day", "hour")
COMPARISONS = ("=", "!=", "<", "<=", ">", ">=")


class Unanswerable(Exception):
    """The question does not fit the figures that the network publishes."""


class Pollutant(Enum):
    NITROGEN_DIOXIDE = "no2"
    FINE_PARTICLES = "pm25"
    OZONE = "o3"


@dataclass(frozen=True)
class Station:
    code: str
    name: str
    ward: str
    setting: str


@dataclass(frozen=True)
class Criterion:
    test: str
    value: str | int


@dataclass(frozen=True)
class Question:
    pollutant: Pollutant
    criteria: tuple[Criterion, ...]


@dataclass(frozen=True)
class Summary:
    station: str
    samples: int
    mean: float
    peak: float


@dataclass(frozen=True)
class Exceedance:
    station: str
    day: str
    pollutant: str
    mean: float
    guideline: int
