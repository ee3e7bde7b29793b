import json
import os
from pathlib import Path

from sqlalchemy import Column, ForeignKey, Integer, MetaData, String, Table, create_engine, select

engine = create_engine(f"sqlite:///{os.environ['DATA_DIR']}/office.sqlite3")
plan = MetaData()


def numbered(name: str, *columns: Column[int] | Column[str]) -> Table:
    return Table(name, plan, Column("id", Integer, primary_key=True), *columns)


workers = numbered("workers", Column("handle", String, unique=True), Column("password_hash", String))
projects = numbered("projects", Column("name", String))
passes = numbered(
    "passes",
    Column("worker_id", Integer, ForeignKey("workers.id")),
    Column("digest", String, unique=True),
    Column("expires", Integer),
)
members = numbered(
    "members",
    Column("project_id", Integer, ForeignKey("projects.id")),
    Column("worker_id", Integer, ForeignKey("workers.id")),
    Column("trade", String),
    Column("days_on_site", String),
)
boards = numbered("boards", Column("project_id", Integer, ForeignKey("projects.id")), Column("name", String))
cards = numbered(
    "cards",
    Column("board_id", Integer, ForeignKey("boards.id")),
    Column("title", String),
    Column("details", String, default=""),
    Column("stage", String, default="waiting"),
    Column("pounds", Integer, default=0),
)


def install() -> None:
    plan.create_all(engine)
    with engine.begin() as work:
        if work.scalar(select(workers.c.id)) is None:
            for name, rows in json.loads(Path(__file__).with_name("current_jobs.json").read_bytes()).items():
                work.execute(plan.tables[name].insert(), rows)
