import csv
from difflib import get_close_matches
from os import environ
from pathlib import Path
from typing import Any

import sqlalchemy as sa

WEEK = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]

engine = sa.create_engine(sa.URL.create("sqlite", database=f"{environ['DATA_DIR']}/network.db"))
depot = sa.Table(
    "depot",
    sa.MetaData(),
    sa.Column("code", sa.Text, primary_key=True),
    sa.Column("name", sa.Text),
    sa.Column("town", sa.Text),
    sa.Column("kind", sa.Text),
    sa.Column("max_kg", sa.Integer),
    sa.Column("max_cm", sa.Integer),
    sa.Column("chilled", sa.Boolean),
    *(sa.Column(day, sa.Text) for day in WEEK),
)
FIELDS = [column for column in depot.columns if column.name not in WEEK]


def load() -> None:
    with Path(__file__).with_name("network.csv").open(newline="") as sheet, engine.begin() as transaction:
        depot.create(transaction, checkfirst=True)
        transaction.execute(depot.delete())
        transaction.execute(
            depot.insert(), [{**row, "chilled": row["chilled"] == "1"} for row in csv.DictReader(sheet)]
        )


def depots(**equal: str) -> list[dict[str, Any]]:
    with engine.connect() as reader:
        found = reader.execute(sa.select(*FIELDS).filter_by(**equal).order_by(depot.c.code))
        return [dict(row) for row in found.mappings()]


def towns() -> list[str]:
    with engine.connect() as reader:
        return list(reader.scalars(sa.select(depot.c.town).distinct().order_by(depot.c.town)))


def hours_on(code: str, day: str) -> dict[str, str] | None:
    """The day may be shortened or misspelt."""
    for column in get_close_matches(day.lower(), WEEK, n=1, cutoff=0.5):
        with engine.connect() as reader:
            hours = reader.scalar(sa.text(f"SELECT {column} FROM depot WHERE code = :code"), {"code": code})
        return {"day": column, "hours": hours or "closed"}
    return None
