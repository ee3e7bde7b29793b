"""The plan chest. A saved plan never changes, and whoever is given its link can open it."""

from contextlib import closing
from os import environ
from secrets import token_urlsafe
from sqlite3 import Connection, connect

from .notation import read_plan, write_plan
from .pieces import DoorSwing, Furniture, Plan, Room

SHOW_FLAT = Plan(
    "Show flat",
    [
        Room("Lounge", 0, 0, 420, 350, [DoorSwing("Door", 0, 0, 80, 80), Furniture("Sofa", 100, 250, 210, 95)]),
        Room("Bedroom", 420, 0, 300, 350, [Furniture("Double bed", 80, 150, 140, 200)]),
    ],
)


def drawer() -> closing[Connection]:
    return closing(connect(f"{environ['DATA_DIR']}/chest.db", isolation_level=None))


def furnish() -> None:
    with drawer() as sheets:
        sheets.execute("CREATE TABLE IF NOT EXISTS sheet (link TEXT PRIMARY KEY, document TEXT NOT NULL)")
        sheets.execute("INSERT OR IGNORE INTO sheet VALUES ('show-flat', ?)", (write_plan(SHOW_FLAT),))


def put_away(plan: Plan) -> str:
    link = token_urlsafe(18)
    with drawer() as sheets:
        sheets.execute("INSERT INTO sheet VALUES (?, ?)", (link, write_plan(plan)))
    return link


def take_out(link: str) -> Plan | None:
    with drawer() as sheets:
        found = sheets.execute("SELECT document FROM sheet WHERE link = ?", (link,)).fetchone()
    return read_plan(found[0]) if found else None
