import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple


class Backup(NamedTuple):
    number: int
    handle: str
    name: str
    state: str


class Records:
    def __init__(self, path: Path) -> None:
        self.path = path
        customers = Path(__file__).with_name("customers.txt").read_text().splitlines()
        with self.transaction() as sql:
            sql.execute("CREATE TABLE IF NOT EXISTS customers (handle TEXT PRIMARY KEY, digest TEXT)")
            sql.execute("CREATE TABLE IF NOT EXISTS backups (number INTEGER PRIMARY KEY, handle, name, state)")
            sql.executemany("INSERT OR IGNORE INTO customers VALUES (?, ?)", map(str.split, customers))

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with closing(sqlite3.connect(self.path)) as sql, sql:
            yield sql

    def digest(self, handle: str) -> str | None:
        with self.transaction() as sql:
            row = sql.execute("SELECT digest FROM customers WHERE handle = ?", [handle]).fetchone()
        return row[0] if row else None

    def backups(self, handle: str) -> dict[int, Backup]:
        with self.transaction() as sql:
            return {row[0]: Backup(*row) for row in sql.execute("SELECT * FROM backups WHERE handle = ?", [handle])}

    def plan(self, handle: str, name: str) -> int | None:
        with self.transaction() as sql:
            return sql.execute("INSERT INTO backups VALUES (NULL, ?, ?, 'planned')", [handle, name]).lastrowid

    def mark(self, backup: Backup, state: str) -> None:
        with self.transaction() as sql:
            sql.execute("UPDATE backups SET state = ? WHERE number = ?", [state, backup.number])
