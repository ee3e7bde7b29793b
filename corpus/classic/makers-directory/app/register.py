"""The guild's register of makers and their pieces."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

LOCATION = Path(os.environ["DATA_DIR"], "guild.db")


def run(statement: str, *values: object) -> list[sqlite3.Row]:
    with closing(sqlite3.connect(LOCATION, isolation_level=None)) as link:
        link.row_factory = sqlite3.Row
        return link.execute(statement, values).fetchall()


def found() -> None:
    with closing(sqlite3.connect(LOCATION)) as link:
        if link.execute("PRAGMA user_version").fetchone() == (0,):
            link.executescript(Path(__file__).with_name("guild.sql").read_text())


def everyone() -> list[sqlite3.Row]:
    return run("SELECT handle, studio, craft, village FROM makers ORDER BY studio")


def sharing(facet: str, value: str) -> list[sqlite3.Row]:
    return run(f"SELECT handle, studio, craft, village FROM makers WHERE {facet} = ? ORDER BY studio", value)


def entry(handle: str) -> sqlite3.Row | None:
    return next(
        iter(run("SELECT handle, studio, craft, village, story, website FROM makers WHERE handle = ?", handle)), None
    )


def amend(handle: str, studio: str, village: str, story: str, website: str) -> None:
    run(
        "UPDATE makers SET studio = ?, village = ?, story = ?, website = ? WHERE handle = ?",
        studio,
        village,
        story,
        website,
        handle,
    )


def pieces_by(handle: str) -> list[sqlite3.Row]:
    return run("SELECT * FROM pieces WHERE maker = ? ORDER BY number DESC", handle)
