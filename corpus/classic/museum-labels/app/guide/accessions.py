import csv
import os
import sqlite3
from contextlib import closing
from enum import Enum
from pathlib import Path
from typing import Any

ROOMS = {1: "At the rock face", 2: "Home and cabin"}
CATALOGUE = Path(os.environ["DATA_DIR"]).joinpath("accessions.db")


class Language(Enum):
    ENGLISH = "en"
    WELSH = "cy"


def run(statement: str, *values: object) -> list[dict[str, Any]]:
    with closing(sqlite3.connect(CATALOGUE, isolation_level=None)) as link:
        link.row_factory = sqlite3.Row
        return [dict(row) for row in link.execute(statement, values)]


def unpack() -> None:
    run("CREATE TABLE IF NOT EXISTS object (number PRIMARY KEY, room INT, made, title_en, title_cy, text_en, text_cy)")
    run("CREATE TABLE IF NOT EXISTS verdict (number, answer, votes INT, PRIMARY KEY (number, answer))")
    with Path(__file__).with_name("data").joinpath("objects.csv").open(encoding="utf-8", newline="") as sheet:
        for row in csv.DictReader(sheet):
            run("INSERT OR REPLACE INTO object VALUES (?, ?, ?, ?, ?, ?, ?)", *row.values())


def labels(language: Language, room: int | None = None, number: str | None = None) -> list[dict[str, Any]]:
    wording = f"title_{language.value} AS title, text_{language.value} AS text"
    return run("SELECT number, room, made, " + wording + " FROM object WHERE room = ? OR number = ?", room, number)


def count_verdict(number: str, answer: str) -> None:
    run(
        "INSERT INTO verdict VALUES (?, ?, 1) ON CONFLICT (number, answer) DO UPDATE SET votes = votes + 1",
        number,
        answer,
    )


def verdicts(number: str) -> dict[str, int]:
    return {row["answer"]: row["votes"] for row in run("SELECT answer, votes FROM verdict WHERE number = ?", number)}
