"""Reference data, which each start refreshes from the release, and counts of broken rules, which are kept."""

import os
from pathlib import Path
from xml.etree import ElementTree

from sqlalchemy import URL, Column, Integer, MetaData, RowMapping, String, Table, create_engine, select
from sqlalchemy.dialects.sqlite import insert

BUNDLED = Path(__file__).parent / "data"

engine = create_engine(URL.create("sqlite", database=os.path.join(os.environ["DATA_DIR"], "reference.db")))
metadata = MetaData()

currency = Table(
    "currency",
    metadata,
    Column("code", String(3), primary_key=True),
    Column("name", String, nullable=False),
)
country = Table(
    "country",
    metadata,
    Column("code", String(2), primary_key=True),
    Column("name", String, nullable=False),
    Column("vat_format", String, nullable=False),
)
rule = Table(
    "rule",
    metadata,
    Column("code", String(3), primary_key=True),
    Column("formula", String, nullable=False),
    Column("summary", String, nullable=False),
)
tally = Table(
    "tally",
    metadata,
    Column("code", String(3), primary_key=True),
    Column("times", Integer, nullable=False),
)


def load_reference() -> None:
    metadata.create_all(engine)
    release = ElementTree.parse(BUNDLED / "reference.xml").getroot()
    with engine.begin() as link:
        for table in (currency, country, rule):
            link.execute(table.delete())
            link.execute(table.insert(), [entry.attrib for entry in release.iter(table.name)])


def entries(table: Table) -> list[RowMapping]:
    with engine.connect() as link:
        return list(link.execute(select(table).order_by(table.c.code)).mappings())


def entry(table: Table, code: str) -> RowMapping | None:
    with engine.connect() as link:
        return link.execute(select(table).where(table.c.code == code)).mappings().first()


def count_broken(codes: list[str]) -> None:
    bump = insert(tally).on_conflict_do_update(index_elements=["code"], set_={"times": tally.c.times + 1})
    with engine.begin() as link:
        for code in codes:
            link.execute(bump, {"code": code, "times": 1})
