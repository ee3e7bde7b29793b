import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from urllib.parse import urlsplit

from ..errors import ServiceError

TOPICS = ("nature", "history", "craft")
FIRST_PICKS = [
    ("http://essays.example.org/slow-rivers", "In praise of slow rivers", "nature"),
    ("http://quarterly.example/salt-roads", "Walking the old salt roads", "history"),
    ("http://workshop.example/bindings", "A year of mending books", "craft"),
]


@dataclass
class Link:
    id: int
    url: str
    title: str
    topic: str


@contextmanager
def transaction() -> Iterator[sqlite3.Connection]:
    db = sqlite3.connect(os.path.join(os.environ["DATA_DIR"], "links.db"))
    try:
        yield db
        db.commit()
    finally:
        db.close()


def create_table() -> None:
    with transaction() as db:
        db.execute("create table if not exists links (id integer primary key, url text unique, title text, topic text)")
        db.executemany("insert or ignore into links values (null, ?, ?, ?)", FIRST_PICKS)


def web_address(text: str) -> str:
    try:
        parts = urlsplit(text)
    except ValueError:
        raise ServiceError("That is not a web address.") from None
    if parts.scheme not in ("http", "https") or not parts.hostname or len(text) > 500 or not text.isprintable():
        raise ServiceError("Give a full http or https address.")
    return parts.geturl()


def newest(topic: str | None) -> list[Link]:
    with transaction() as db:
        rows = db.execute("select * from links where topic = coalesce(?, topic) order by id desc limit 100", (topic,))
        return [Link(*row) for row in rows]


def get(link_id: int) -> Link:
    with transaction() as db:
        row = db.execute("select * from links where id = ?", (link_id,)).fetchone() if link_id < 2**63 else None
    if row is None:
        raise ServiceError("There is no such link.", 404)
    return Link(*row)


def add(url: str, title: str, topic: str) -> Link:
    if topic not in TOPICS:
        raise ServiceError(f"The topics are {', '.join(TOPICS)}.")
    try:
        with transaction() as db:
            cursor = db.execute("insert into links values (null, ?, ?, ?)", (web_address(url), title, topic))
    except sqlite3.IntegrityError:
        raise ServiceError("That article is on the list already.", 409) from None
    return get(cursor.lastrowid or 0)
