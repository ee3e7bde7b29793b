"""Everything that is kept about runners and their runs."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import date
from importlib.resources import files

SPANS = {"week": "%Y, week %W", "month": "%Y-%m", "year": "%Y"}


@contextmanager
def opened() -> Iterator[sqlite3.Connection]:
    with closing(sqlite3.connect(os.path.join(os.environ["DATA_DIR"], "milepost.sqlite"))) as book, book:
        book.row_factory = sqlite3.Row
        yield book


def install() -> None:
    with opened() as book:
        if book.execute("PRAGMA user_version").fetchone()[0] == 0:
            book.executescript(files("milepost").joinpath("first_start.sql").read_text())


def runner_called(nickname: str) -> sqlite3.Row | None:
    with opened() as book:
        return book.execute("SELECT id, passphrase_hash FROM runner WHERE nickname = ?", [nickname]).fetchone()


def club_of(runner: int) -> str:
    with opened() as book:
        return book.execute("SELECT club FROM runner WHERE id = ?", [runner]).fetchone()["club"]


def move_to_club(runner: int, club: str) -> None:
    with opened() as book:
        book.execute("UPDATE runner SET club = ? WHERE id = ?", [club, runner])


def latest_runs(runner: int) -> list[sqlite3.Row]:
    with opened() as book:
        return book.execute("SELECT * FROM run WHERE runner_id = ? ORDER BY day DESC LIMIT 60", [runner]).fetchall()


def write_run(runner: int, day: date, metres: int, minutes: int, note: str) -> None:
    with opened() as book:
        book.execute("INSERT INTO run VALUES (NULL, ?, ?, ?, ?, ?)", [runner, day.isoformat(), metres, minutes, note])


def strike_run(runner: int, run: int) -> bool:
    with opened() as book:
        return book.execute("DELETE FROM run WHERE id = ? AND runner_id = ?", [run, runner]).rowcount == 1


def totals(runner: int, span: str) -> list[sqlite3.Row]:
    pattern = SPANS.get(span, SPANS["month"])
    statement = (
        f"SELECT strftime('{pattern}', day) AS label, count(*) AS outings, sum(metres) AS covered "
        "FROM run WHERE runner_id = ? GROUP BY label ORDER BY label DESC"
    )
    with opened() as book:
        return book.execute(statement, [runner]).fetchall()


def standings(club: str, since: date) -> list[sqlite3.Row]:
    statement = (
        "SELECT nickname AS label, count(run.id) AS outings, total(metres) AS covered "
        "FROM runner LEFT JOIN run ON runner_id = runner.id AND day >= ? "
        f"WHERE club = '{club}' GROUP BY nickname ORDER BY covered DESC"
    )
    with opened() as book:
        return book.execute(statement, [since.isoformat()]).fetchall()
