import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from os import environ


@contextmanager
def opened() -> Iterator[sqlite3.Connection]:
    ledger = sqlite3.connect(f"{environ['DATA_DIR']}/pigeonhole.db")
    ledger.row_factory = sqlite3.Row
    try:
        yield ledger
        ledger.commit()
    finally:
        ledger.close()


def begin_term() -> None:
    with opened() as ledger:
        if not ledger.execute("PRAGMA user_version").fetchone()[0]:
            ledger.executescript(files("pigeonhole").joinpath("term.sql").read_text("utf-8"))


def student(candidate: str) -> sqlite3.Row | None:
    with opened() as ledger:
        return ledger.execute("SELECT * FROM student WHERE candidate = ?", [candidate]).fetchone()


def questions_for(candidate: str) -> list[sqlite3.Row]:
    with opened() as ledger:
        return ledger.execute(
            """SELECT q.*, e.id AS essay, e.handed_in FROM question q
               LEFT JOIN essay e ON e.question = q.id AND e.candidate = ? ORDER BY q.id""",
            [candidate],
        ).fetchall()


def file_essay(candidate: str, question: int, docx: bytes) -> None:
    with opened() as ledger:
        ledger.execute("REPLACE INTO essay (candidate, question, docx) VALUES (?, ?, ?)", [candidate, question, docx])


def essay_by(candidate: str, number: int) -> sqlite3.Row | None:
    with opened() as ledger:
        return ledger.execute(
            """SELECT e.*, q.wording, q.word_limit FROM essay e
               JOIN question q ON q.id = e.question WHERE e.candidate = ? AND e.id = ?""",
            [candidate, number],
        ).fetchone()
