"""What the public may ask of the readings."""

from dataclasses import dataclass

from .domain import COMPARISONS, DIMENSIONS, Criterion, Exceedance, Pollutant, Question, Station, Summary, Unanswerable
from .warehouse import Warehouse

DAILY_GUIDELINES = {"no2": 25, "pm25": 15, "o3": 100}
MOST_FILTERS = 8


def vocabulary() -> dict[str, object]:
    return {
        "pollutants": [pollutant.value for pollutant in Pollutant],
        "fields": DIMENSIONS,
        "comparisons": COMPARISONS,
    }


def filter_value(value: object) -> str | int:
    if isinstance(value, str) and len(value) <= 60 and value.isprintable():
        return value
    if isinstance(value, int) and 0 <= value <= 24:
        return value
    raise Unanswerable("A filter's value is a short text or an hour of the day.")


def criterion_for(key: str, value: object) -> Criterion:
    test = key if " " in key else f"{key} ="
    if test.split(" ")[0] not in DIMENSIONS:
        raise Unanswerable("A filter is named by a field, and perhaps a comparison, as in 'day >='.")
    return Criterion(test, filter_value(value))


@dataclass(frozen=True)
class Figures:
    warehouse: Warehouse

    def directory(self) -> dict[str, Station]:
        return {station.code: station for station in self.warehouse.stations()}

    def trend(self, station: Station, substance: str) -> dict[str, float]:
        try:
            return self.warehouse.daily_means(station.code, substance)
        except ValueError as error:
            raise Unanswerable("The network does not measure that pollutant.") from error

    def exceedances(self) -> list[Exceedance]:
        return [
            Exceedance(station.code, day, substance, mean, guideline)
            for station in self.warehouse.stations()
            for substance, guideline in DAILY_GUIDELINES.items()
            for day, mean in self.trend(station, substance).items()
            if mean > guideline
        ]

    def summarise(self, substance: object, filters: object) -> list[Summary]:
        try:
            pollutant = Pollutant(substance)
        except ValueError as error:
            raise Unanswerable("The network does not measure that pollutant.") from error
        if not isinstance(filters, dict) or len(filters) > MOST_FILTERS:
            raise Unanswerable(f"The filters are an object with up to {MOST_FILTERS} members.")
        criteria = tuple(criterion_for(key, value) for key, value in filters.items())
        return self.warehouse.summaries(Question(pollutant, criteria))
