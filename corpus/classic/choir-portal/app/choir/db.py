import sqlite3
from contextlib import closing
from pathlib import Path

from flask import Flask, g


def attach(portal: Flask, folder: str) -> None:
    """Give every request a connection as g.db, creating the database on the first start."""
    path = Path(folder, "choir.db")
    if not path.exists():
        with closing(sqlite3.connect(path)) as fresh:
            for script in ("schema.sql", "term.sql"):
                fresh.executescript(Path(portal.root_path, script).read_text(encoding="utf-8"))

    @portal.before_request
    def connect() -> None:
        g.db = sqlite3.connect(path, isolation_level=None)
        g.db.row_factory = sqlite3.Row

    @portal.teardown_request
    def disconnect(_: BaseException | None) -> None:
        if "db" in g:
            g.db.close()
