"""The readings, in micrograms per cubic metre, as the loggers' nightly export delivers them."""

import csv
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .domain import Pollutant, Question, Station, Summary

EXPORT = Path(__file__).with_name("network")


def exported(name: str) -> list[dict[str, str]]:
    with (EXPORT / name).open(encoding="utf-8", newline="") as sheet:
        return list(csv.DictReader(sheet))


@dataclass(frozen=True)
class Warehouse:
    file: Path

    def refresh(self) -> None:
        with closing(sqlite3.connect(self.file)) as link, link:
            link.executescript((EXPORT / "layout.sql").read_text(encoding="utf-8"))
            link.executemany(
                "REPLACE INTO site VALUES (:code, :name, :ward, :setting, :keyholder)", exported("sites.csv")
            )
            link.executemany(
                "REPLACE INTO reading VALUES (:station, :day, :hour, :no2, :pm25, :o3)", exported("readings.csv")
            )

    def select(self, statement: str, values: Sequence[object] = ()) -> list[Any]:
        with closing(sqlite3.connect(f"{self.file.as_uri()}?mode=ro", uri=True)) as link:
            return link.execute(statement, values).fetchall()

    def stations(self) -> list[Station]:
        return [Station(*row) for row in self.select("SELECT code, name, ward, setting FROM site ORDER BY code")]

    def latest(self, code: str) -> dict[str, object]:
        rows = self.select(
            "SELECT day, hour, no2, pm25, o3 FROM reading WHERE station = ? ORDER BY day DESC, hour DESC LIMIT 1",
            [code],
        )
        return dict(zip(("day", "hour", "no2", "pm25", "o3"), rows[0], strict=True)) if rows else {}

    def daily_means(self, code: str, substance: str) -> dict[str, float]:
        column = Pollutant(substance).value
        statement = f"SELECT day, round(avg({column}), 1) FROM reading WHERE station = ? GROUP BY day"
        return dict(self.select(statement, [code]))

    def summaries(self, question: Question) -> list[Summary]:
        tests = ["pollutant = ?", *(f"{criterion.test} ?" for criterion in question.criteria)]
        values = [question.pollutant.value, *(criterion.value for criterion in question.criteria)]
        statement = (
            "SELECT station, count(*), round(avg(level), 1), max(level) FROM sample "
            f"WHERE {' AND '.join(tests)} GROUP BY 1"
        )
        return [Summary(*row) for row in self.select(statement, values)]
