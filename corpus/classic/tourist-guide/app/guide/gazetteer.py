"""The guide's database, rebuilt from the office's spreadsheets at each start."""

import csv
import os
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

CONTENT = Path(__file__).parent.parent / "content"
FILE = Path(os.environ["DATA_DIR"], "saltmere.sqlite")

Entry = dict[str, Any]


def sheet(name: str) -> list[list[str]]:
    with (CONTENT / name).open(encoding="utf-8", newline="") as lines:
        return list(csv.reader(lines))[1:]


def publish() -> None:
    with closing(sqlite3.connect(FILE)) as book, book:
        book.executescript((CONTENT / "tables.sql").read_text(encoding="utf-8"))
        book.executemany("INSERT INTO sights VALUES (?, ?, ?, ?, ?, ?, ?)", sheet("sights.csv"))
        book.executemany("INSERT INTO happenings VALUES (?, ?, ?, ?)", sheet("happenings.csv"))
        for key, *texts in sheet("translations.csv"):
            for code, text in zip(("en", "fr", "de"), texts, strict=True):
                if text:
                    book.execute("INSERT INTO translations VALUES (?, ?, ?)", (code, key, text))


def ask(statement: str, *values: object) -> list[Entry]:
    with closing(sqlite3.connect(FILE)) as book:
        book.row_factory = sqlite3.Row
        return [dict(row) for row in book.execute(statement, values)]


def phrases(language: str) -> dict[str, str]:
    rows = ask(f"SELECT key, text FROM translations WHERE language = '{language}'")
    return {row["key"]: row["text"] for row in rows}


def sights(kind: str) -> list[Entry]:
    return ask("SELECT * FROM sights WHERE ? IN ('', kind) ORDER BY name", kind)


def sight(slug: str) -> Entry | None:
    return next(iter(ask("SELECT * FROM sights WHERE slug = ?", slug)), None)


def happenings(weekday: int) -> list[Entry]:
    return ask(
        "SELECT happenings.*, name FROM happenings JOIN sights ON slug = venue WHERE weekday = ? ORDER BY starts",
        weekday,
    )


def offsets_from(latitude: float, longitude: float) -> list[Entry]:
    north = f"(latitude - ({latitude:.5f})) * 111.2"
    east = f"(longitude - ({longitude:.5f})) * 70.6"
    return ask(f"SELECT slug, name, {north} AS north_km, {east} AS east_km FROM sights")
