"""Handouts for a series of evening talks."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

from flask import Flask, Response, abort, render_template, request

DATA = Path(os.environ["DATA_DIR"])
HANDOUTS = DATA / "handouts"
TALKS = [
    ("Reading old maps", "2031-03-04", "maps.txt", "Bring a magnifying glass."),
    ("Bees in town", "2031-04-01", "bees.txt", "Lime trees flower in July."),
]

app = Flask(__name__)


def query(statement: str, *values: object) -> list[sqlite3.Row]:
    with closing(sqlite3.connect(DATA / "talks.db")) as database, database:
        database.row_factory = sqlite3.Row
        return database.execute(statement, values).fetchall()


def prepare() -> None:
    HANDOUTS.mkdir(exist_ok=True)
    query("CREATE TABLE IF NOT EXISTS talk (title TEXT PRIMARY KEY, day TEXT, handout TEXT)")
    for title, day, name, text in TALKS:
        query("INSERT OR IGNORE INTO talk VALUES (?, ?, ?)", title, day, name)
        (HANDOUTS / name).write_text(text)


@app.get("/health")
def health() -> str:
    return "ok"


@app.get("/")
def programme() -> str:
    column = request.args.get("by", "day")
    if column not in ("day", "title"):
        abort(400)
    return render_template("programme.html", talks=query(f"SELECT * FROM talk ORDER BY {column}"))


@app.get("/handout")
def handout() -> Response:
    name = request.args.get("name", "")
    path = HANDOUTS / name
    if not os.path.isfile(path):
        abort(404)
    return Response(path.read_bytes(), mimetype="text/plain")


prepare()
