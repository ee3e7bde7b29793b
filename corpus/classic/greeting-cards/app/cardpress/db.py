import os
import secrets
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from werkzeug.exceptions import NotFound


@contextmanager
def transaction() -> Iterator[sqlite3.Connection]:
    with closing(sqlite3.connect(Path(os.environ["DATA_DIR"], "cardpress.sqlite"))) as conn, conn:
        conn.row_factory = sqlite3.Row
        yield conn


def install() -> None:
    with transaction() as conn:
        conn.executescript(Path(__file__).with_name("schema.sql").read_text(encoding="utf-8"))


def fetch(sql: str, *values: str) -> list[sqlite3.Row]:
    with transaction() as conn:
        return conn.execute(sql, values).fetchall()


def fetch_one(sql: str, *values: str) -> sqlite3.Row:
    rows = fetch(sql, *values)
    if not rows:
        raise NotFound
    return rows[0]


def occasions() -> list[str]:
    return [row[0] for row in fetch("SELECT DISTINCT occasion FROM designs ORDER BY 1")]


def designs_for(wanted: Sequence[str]) -> list[sqlite3.Row]:
    marks = ", ".join("?" for _ in wanted)
    return fetch(f"SELECT slug, headline, paper FROM designs WHERE occasion IN ({marks}) ORDER BY headline", *wanted)


def most_written() -> list[sqlite3.Row]:
    return fetch(
        "SELECT slug, headline, count(*) AS total FROM cards JOIN designs ON design = slug"
        " GROUP BY slug ORDER BY total DESC, headline LIMIT 10"
    )


def get_design(slug: str) -> sqlite3.Row:
    return fetch_one("SELECT * FROM designs WHERE slug = ?", slug)


def get_card(token: str) -> sqlite3.Row:
    return fetch_one("SELECT * FROM cards WHERE token = ?", token)


def insert_card(design: str, recipient: str, message: str, sender: str) -> str:
    token = secrets.token_urlsafe(18)
    with transaction() as conn:
        conn.execute(
            "INSERT INTO cards (token, design, recipient, message, sender) VALUES (?, ?, ?, ?, ?)",
            (token, design, recipient, message, sender),
        )
    return token
