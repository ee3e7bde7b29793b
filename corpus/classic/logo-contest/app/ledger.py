"""The numbered list of entries. Each one's drawing is a file that bears its number."""

import hashlib
import secrets
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

WALL_SIZE = 12
EARLY_ENTRIES = [(1, "Crossed oars", "boathouse-b", "Two blades, one crew."), (2, "Three waves", "minnow", "")]


class Entry(NamedTuple):
    number: int
    title: str
    designer: str
    caption: str


def fingerprint(receipt: str) -> str:
    return hashlib.sha256(receipt.encode()).hexdigest()


class Ledger:
    def __init__(self, home: Path) -> None:
        self.index = home / "entries.db"
        self.drawings = home / "drawings"
        if self.index.exists():
            return
        self.drawings.mkdir(exist_ok=True)
        with self.opened() as book:
            book.execute(
                "CREATE TABLE entry (number INTEGER PRIMARY KEY AUTOINCREMENT, "
                "title TEXT NOT NULL, designer TEXT NOT NULL, caption TEXT NOT NULL, receipt TEXT UNIQUE)"
            )
            book.executemany("INSERT INTO entry VALUES (?, ?, ?, ?, NULL)", EARLY_ENTRIES)
        for drawing in Path(__file__).with_name("early").glob("*.svg"):
            shutil.copyfile(drawing, self.drawings / drawing.name)

    @contextmanager
    def opened(self) -> Iterator[sqlite3.Connection]:
        book = sqlite3.connect(self.index)
        try:
            with book:
                yield book
        finally:
            book.close()

    def file_of(self, number: int) -> Path:
        return self.drawings / f"{number:d}.svg"

    def wall(self, start: str) -> list[Entry]:
        if not (start.isascii() and start.isdigit() and len(start) < 7):
            start = "0"
        query = (
            f"SELECT number, title, designer, caption FROM entry WHERE number > {start} ORDER BY 1 LIMIT {WALL_SIZE}"
        )
        with self.opened() as book:
            return [Entry(*row) for row in book.execute(query)]

    def find(self, number: int) -> Entry | None:
        with self.opened() as book:
            row = book.execute(
                "SELECT number, title, designer, caption FROM entry WHERE number = ?", [number]
            ).fetchone()
        return Entry(*row) if row else None

    def enrol(self, title: str, designer: str, caption: str) -> tuple[int, str]:
        receipt = secrets.token_hex(16)
        with self.opened() as book:
            added = book.execute(
                "INSERT INTO entry VALUES (NULL, ?, ?, ?, ?)", [title, designer, caption, fingerprint(receipt)]
            )
        return added.lastrowid or 0, receipt

    def strike_out(self, receipt: str) -> bool:
        with self.opened() as book:
            row = book.execute("SELECT number FROM entry WHERE receipt = ?", [fingerprint(receipt)]).fetchone()
            if row is None:
                return False
            book.execute("DELETE FROM entry WHERE number = ?", row)
        self.file_of(row[0]).unlink(missing_ok=True)
        return True
