import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

from flask import current_app

Record = dict[str, Any]


def ask(statement: str, *values: object) -> list[Record]:
    with closing(sqlite3.connect(current_app.config["PROGRAMME"], isolation_level=None)) as link:
        link.row_factory = sqlite3.Row
        return [dict(row) for row in link.execute(statement, values)]


def load_programme() -> None:
    if not current_app.config["PROGRAMME"].exists():
        with closing(sqlite3.connect(current_app.config["PROGRAMME"])) as link:
            link.executescript(Path(__file__).with_suffix(".sql").read_text(encoding="utf-8"))


def track_names() -> list[str]:
    return [row["track"] for row in ask("SELECT DISTINCT track FROM announced ORDER BY track")]


def running_order(track: str) -> list[Record]:
    return ask("SELECT * FROM announced WHERE ? IN ('', track) ORDER BY starts, room", track)


def announced_talk(number: int) -> Record | None:
    return next(iter(ask("SELECT * FROM announced WHERE number = ?", number)), None)


def mentioning(words: list[str]) -> list[Record]:
    every_word = " AND ".join("instr(lower(title || ' ' || abstract), lower(?))" for _ in words) or "0"
    return ask(f"SELECT * FROM announced WHERE {every_word} ORDER BY starts", *words)


def questions_on(number: int) -> list[str]:
    return [row["text"] for row in ask("SELECT text FROM question WHERE talk = ? ORDER BY rowid DESC LIMIT 40", number)]


def put_question(number: int, text: str) -> None:
    ask("INSERT INTO question (talk, text) VALUES (?, ?)", number, text)
