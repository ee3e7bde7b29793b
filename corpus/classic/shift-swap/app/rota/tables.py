import json
import sqlite3
from typing import Any

from flask import Flask, current_app, g

LAYOUT = """
CREATE TABLE employee (id INTEGER PRIMARY KEY, badge TEXT UNIQUE, verifier TEXT, phone TEXT, reach_by TEXT);
CREATE TABLE availability (
    id INTEGER PRIMARY KEY AUTOINCREMENT, employee INT, day TEXT, earliest INT, latest INT, note TEXT
);
CREATE TABLE shift (id INTEGER PRIMARY KEY, employee INT, day TEXT, starts INT, ends INT, station TEXT);
CREATE TABLE offer (id INTEGER PRIMARY KEY AUTOINCREMENT, shift INT UNIQUE, employee INT, reason TEXT);
"""


def as_object(cursor: sqlite3.Cursor, row: tuple[Any, ...]) -> dict[str, Any]:
    return {column[0]: value for column, value in zip(cursor.description, row, strict=True)}


def plug_in() -> None:
    g.sql = sqlite3.connect(current_app.config["ROTA_FILE"])
    g.sql.row_factory = as_object


def unplug(error: BaseException | None) -> None:
    if "sql" in g:
        g.sql.close()


def provision(service: Flask) -> None:
    with service.app_context(), service.open_resource("first_week.json") as source:
        plug_in()
        if g.sql.execute("SELECT name FROM sqlite_master").fetchone():
            return
        week = json.load(source)
        g.sql.executescript(LAYOUT)
        g.sql.executemany("INSERT INTO employee VALUES (?, ?, ?, ?, ?)", week["employees"])
        g.sql.executemany("INSERT INTO availability VALUES (?, ?, ?, ?, ?, ?)", week["availability"])
        g.sql.executemany("INSERT INTO shift VALUES (?, ?, ?, ?, ?, ?)", week["shifts"])
        g.sql.executemany("INSERT INTO offer VALUES (?, ?, ?, ?)", week["offers"])
        g.sql.commit()
