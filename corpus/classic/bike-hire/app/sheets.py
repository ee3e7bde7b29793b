"""The scheme's records. The docks' nightly export replaces the stations and adds to the hires."""

import csv
import os
import shutil
import threading
from collections import Counter
from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path

HOME = Path(os.environ["DATA_DIR"]) / "sheets"
writing = threading.Lock()


@dataclass(frozen=True)
class Station:
    code: str
    name: str
    district: str
    docks: int
    bikes: int


def lay_out() -> None:
    if not HOME.exists():
        (HOME / "hires").mkdir(parents=True)
        opening = Path(__file__).with_name("opening")
        for sheet in opening.rglob("*.csv"):
            shutil.copyfile(sheet, HOME / sheet.relative_to(opening))


def lines_of(name: str) -> list[dict[str, str]]:
    with (HOME / name).open(newline="", encoding="utf-8") as sheet:
        return list(csv.DictReader(sheet))


def stations() -> dict[str, Station]:
    return {
        line["code"]: Station(line["code"], line["name"], line["district"], int(line["docks"]), int(line["bikes"]))
        for line in lines_of("stations.csv")
    }


def months() -> list[str]:
    return sorted(sheet.stem for sheet in (HOME / "hires").glob("*.csv"))


def departures(month: str) -> list[tuple[str, int]]:
    return Counter(line["start"] for line in lines_of(f"hires/{month}.csv")).most_common()


def month_sheet(month: str) -> bytes | None:
    try:
        month = datetime.strptime(month, "%Y-%m").strftime("%Y-%m")
        with open(os.path.join(HOME, "hires", month + ".csv"), "rb") as sheet:
            return sheet.read()
    except (ValueError, FileNotFoundError):
        return None


def repairs_at(code: str) -> list[dict[str, str]]:
    return [line for line in lines_of("repairs.csv") if line["station"] == code]


def note_repair(bike: int, station: Station, problem: str) -> None:
    with writing:
        if any(line["bike"] == str(bike) for line in repairs_at(station.code)):
            return
        with (HOME / "repairs.csv").open("a", newline="", encoding="utf-8") as sheet:
            csv.writer(sheet).writerow([date.today().isoformat(), bike, station.code, problem])
