"""The yard's stock, and the cuts on each customer's quote."""

import os
import sqlite3
from contextlib import closing
from typing import Any

FILE = os.path.join(os.environ["DATA_DIR"], "yard.sqlite3")

OPENING_STOCK = (
    ("SP4795", "spruce", "C24 joist 47 x 95", 265, 4800),
    ("SP47195", "spruce", "C24 joist 47 x 195", 540, 6000),
    ("LA22150", "larch", "Cladding board 22 x 150", 390, 4800),
    ("LA28145", "larch", "Deck board 28 x 145", 520, 4200),
    ("OK100", "oak", "Green post 100 x 100", 1850, 3600),
)


def run(statement: str, *values: str | int) -> list[dict[str, Any]]:
    with closing(sqlite3.connect(FILE, isolation_level=None)) as db:
        db.row_factory = sqlite3.Row
        return [dict(row) for row in db.execute(statement, values)]


def install() -> None:
    run("CREATE TABLE IF NOT EXISTS timber (code TEXT PRIMARY KEY, species, description, per_metre, longest)")
    run("CREATE TABLE IF NOT EXISTS cuts (id INTEGER PRIMARY KEY, quote, code, typed, length, pieces, price)")
    for line in OPENING_STOCK:
        run("INSERT OR IGNORE INTO timber VALUES (?, ?, ?, ?, ?)", *line)


def all_timber() -> list[dict[str, Any]]:
    return run("SELECT * FROM timber ORDER BY species, per_metre")


def timber_by_code(code: str) -> dict[str, Any] | None:
    return next(iter(run("SELECT * FROM timber WHERE code = ?", code)), None)


def timber_among(codes: list[str]) -> list[dict[str, Any]]:
    marks = ", ".join("?" for _ in codes)
    return run(f"SELECT * FROM timber WHERE code IN ({marks}) ORDER BY per_metre", *codes)


def cuts_on(quote: str) -> list[dict[str, Any]]:
    return run("SELECT cuts.*, description FROM cuts JOIN timber USING (code) WHERE quote = ? ORDER BY id", quote)


def record_cut(quote: str, code: str, typed: str, length: int, pieces: int, price: int) -> None:
    run("INSERT INTO cuts VALUES (NULL, ?, ?, ?, ?, ?, ?)", quote, code, typed, length, pieces, price)


def strike_cut(quote: str, cut_id: int) -> None:
    run("DELETE FROM cuts WHERE quote = ? AND id = ?", quote, cut_id)
