"""Each station has a tar file of monthly sheets, and a logbook beside it."""

import csv
import os
import shutil
from configparser import ConfigParser
from dataclasses import dataclass
from pathlib import Path

from .runner import output_of

HOLDINGS = Path(__file__).resolve().parent / "holdings"
VAULT = Path(os.environ["DATA_DIR"]).resolve()


@dataclass
class Reading:
    day: str
    direction: str
    mean: int
    gust: int


@dataclass
class Station:
    code: str
    name: str
    metres: int

    @property
    def archive(self) -> str:
        return f"{self.code}.tar"

    def deposit(self) -> None:
        sheets = sorted(os.listdir(HOLDINGS / self.code))
        output_of(["tar", "-cf", str(VAULT / self.archive), "--", *sheets], HOLDINGS / self.code)
        shutil.copyfile(HOLDINGS / f"{self.code}.log", VAULT / f"{self.code}.log")

    def sheets(self) -> list[str]:
        return output_of(["tar", "-tf", self.archive], VAULT).splitlines()

    def extract(self, sheets: list[str]) -> str:
        return output_of(["tar", "-xOf", self.archive, *sheets], VAULT)

    def readings(self) -> list[Reading]:
        rows = csv.reader(output_of(["tar", "-xOf", self.archive], VAULT).splitlines())
        return [Reading(day, direction, int(mean), int(gust)) for day, direction, mean, gust in rows]


def open_stations() -> dict[str, Station]:
    register = ConfigParser()
    register.read(HOLDINGS / "stations.ini", encoding="utf-8")
    stations = [Station(code, register[code]["name"], int(register[code]["metres"])) for code in register.sections()]
    for station in stations:
        if not (VAULT / station.archive).exists():
            station.deposit()
    return {station.code: station for station in stations}


def remarks_with(words: list[str], codes: list[str]) -> list[tuple[str, str]]:
    command = ["grep", "-iFH"]
    for word in words:
        command += ["-e", word]
    lines = output_of([*command, "--", *(f"{code}.log" for code in codes)], VAULT, accept=(0, 1)).splitlines()
    return [(file.removesuffix(".log"), remark) for file, _, remark in (line.partition(":") for line in lines)]
