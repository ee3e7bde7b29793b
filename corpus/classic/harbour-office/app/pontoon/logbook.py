import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib.resources import files


@contextmanager
def opened() -> Iterator[sqlite3.Connection]:
    """One transaction on the office's records."""
    with closing(sqlite3.connect(os.path.join(os.environ["DATA_DIR"], "harbour.sqlite3"))) as book, book:
        book.row_factory = sqlite3.Row
        yield book


def lay_down() -> None:
    with opened() as book:
        if book.execute("PRAGMA user_version").fetchone()[0] == 0:
            book.executescript(files("pontoon").joinpath("opening.sql").read_text(encoding="utf-8"))
