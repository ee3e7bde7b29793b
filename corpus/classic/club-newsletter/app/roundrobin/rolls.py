import json
import os
import pkgutil
from datetime import date
from typing import Any

import sqlalchemy as sa

engine = sa.create_engine(sa.URL.create("sqlite", database=os.path.join(os.environ["DATA_DIR"], "rolls.db")))
schema = sa.MetaData()
club = sa.Table(
    "club",
    schema,
    sa.Column("id", sa.Integer, primary_key=True),
    *(sa.Column(name, sa.Text, nullable=False) for name in ("name", "editor", "password_hash", "welcome")),
)
member = sa.Table(
    "member",
    schema,
    sa.Column("club_id", sa.ForeignKey("club.id"), primary_key=True),
    sa.Column("address", sa.Text, primary_key=True),
    sa.Column("name", sa.Text),
    sa.Column("joined", sa.Text),
    sa.Column("committee", sa.Boolean),
)

CIRCLES = {"everyone": "1", "committee": "committee", "newcomers": "joined > date('now', '-90 days')"}


def install() -> None:
    if not sa.inspect(engine).has_table("club"):
        with engine.begin() as connection:
            schema.create_all(connection)
            for table, rows in json.loads(pkgutil.get_data(__name__, "opening.json") or "{}").items():
                connection.execute(schema.tables[table].insert(), rows)


def find_club(condition: sa.ColumnElement[bool]) -> sa.Row[Any] | None:
    with engine.connect() as connection:
        return connection.execute(club.select().where(condition)).first()


def set_welcome(club_id: int, wording: str) -> None:
    with engine.begin() as connection:
        connection.execute(club.update().where(club.c.id == club_id).values(welcome=wording))


def circle(club_id: int, which: str) -> list[dict[str, str]]:
    query = f"SELECT name, address, joined FROM member WHERE club_id = :club AND {CIRCLES.get(which, '0')}"
    with engine.connect() as connection:
        return [dict(row) for row in connection.execute(sa.text(query), {"club": club_id}).mappings()]


def enrol(club_id: int, name: str, address: str, committee: bool) -> dict[str, str] | None:
    person = {"name": name, "address": address, "joined": date.today().isoformat()}
    statement = member.insert().prefix_with("OR IGNORE").values(club_id=club_id, committee=committee, **person)
    with engine.begin() as connection:
        return person if connection.execute(statement).rowcount else None
