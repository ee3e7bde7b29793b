import os
import sqlite3
import threading
from typing import Any


class Tables:
    """One connection, which the threads take turns to use."""

    def __init__(self, filename: str) -> None:
        self._mutex = threading.Lock()
        self._sqlite = sqlite3.connect(filename, check_same_thread=False, isolation_level=None)
        self.execute("CREATE TABLE IF NOT EXISTS reply (survey TEXT, choices TEXT, remarks TEXT)")
        self.execute("CREATE TABLE IF NOT EXISTS kv (key TEXT PRIMARY KEY, value BLOB, expires REAL)")

    def execute(self, sql: str, parameters: tuple[object, ...] = ()) -> list[Any]:
        with self._mutex:
            return self._sqlite.execute(sql, parameters).fetchall()


tables = Tables(os.environ["DATA_DIR"] + "/consultations.db")
