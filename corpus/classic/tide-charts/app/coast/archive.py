import json
import math
import os
import threading
from dataclasses import asdict, dataclass
from datetime import date
from pathlib import Path
from urllib.parse import quote_plus, urljoin
from urllib.request import urlopen

HOME = Path(os.environ["DATA_DIR"]).resolve()
STATIONS = HOME / "stations"
NOTICES = HOME / "notices"
GAUGE_FEED = os.environ.get("GAUGE_FEED", "http://gauges.example.org/latest/")
EPOCH = date(2020, 1, 1)

_writing = threading.Lock()


@dataclass
class Station:
    name: str
    mean: float
    gauge: str
    waves: list[list[float]]
    readings: list[tuple[str, int]]

    def heights(self, day: date) -> list[float]:
        """Metres above chart datum, for each quarter of an hour."""
        hours = [(day - EPOCH).days * 24 + quarter / 4 for quarter in range(97)]
        return [
            round(
                self.mean + sum(size * math.cos(math.tau * hour / period - lag) for size, period, lag in self.waves), 3
            )
            for hour in hours
        ]


def all_stations() -> dict[str, Station]:
    return {path.stem: Station(**json.loads(path.read_bytes())) for path in sorted(STATIONS.glob("*.json"))}


def add_reading(code: str, moment: str, centimetres: int) -> None:
    with _writing:
        for path in STATIONS.glob("*.json"):
            if path.stem == code:
                station = Station(**json.loads(path.read_bytes()))
                station.readings = [(moment, centimetres), *station.readings[:19]]
                spare = path.with_suffix(".new")
                spare.write_text(json.dumps(asdict(station)))
                spare.replace(path)


def notice_names() -> list[str]:
    return sorted(path.stem for path in NOTICES.glob("*.json"))


def read_notice(name: str) -> dict[str, str] | None:
    try:
        path = (NOTICES / f"{name}.json").resolve()
        return json.loads(path.read_bytes()) if path.parent == NOTICES else None
    except (OSError, ValueError):
        return None


def measured_level(gauge: str) -> float | None:
    try:
        with urlopen(urljoin(GAUGE_FEED, quote_plus(gauge) + ".json"), timeout=3) as reply:
            return float(json.loads(reply.read(2000))["metres"])
    except (OSError, ValueError, KeyError, TypeError):
        return None
