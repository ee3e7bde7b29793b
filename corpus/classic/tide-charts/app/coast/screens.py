"""What each template is given."""

from dataclasses import dataclass
from datetime import date, timedelta

from .archive import Station


@dataclass(frozen=True)
class Turn:
    kind: str
    clock: str
    metres: float


@dataclass(frozen=True)
class TableScreen:
    code: str
    station: Station
    day: date

    @property
    def turns(self) -> list[Turn]:
        heights = self.station.heights(self.day)
        found = []
        for quarter in range(1, 96):
            before, now, after = heights[quarter - 1 : quarter + 2]
            if before < now >= after or before > now <= after:
                found.append(Turn("High" if now > before else "Low", f"{quarter // 4:02}:{quarter % 4 * 15:02}", now))
        return found

    @property
    def next_day(self) -> date:
        return self.day + timedelta(days=1)


@dataclass(frozen=True)
class CurveScreen:
    code: str
    name: str
    day: date
    plot: str


@dataclass(frozen=True)
class TextScreen:
    heading: str
    text: str
