"""Keeps the newest reports, so that a build can link to one. The files themselves are not kept."""

import json
import secrets
import sqlite3
import threading
from pathlib import Path

KEPT = 5000


class Archive:
    def __init__(self, path: Path) -> None:
        self._turn = threading.Lock()
        self._db = sqlite3.connect(path, check_same_thread=False)
        self._db.execute("CREATE TABLE IF NOT EXISTS reports (n INTEGER PRIMARY KEY, ref TEXT UNIQUE, remarks TEXT)")

    def keep(self, remarks: list[dict[str, str]]) -> str:
        ref = secrets.token_hex(16)
        with self._turn, self._db:
            self._db.execute("INSERT INTO reports (ref, remarks) VALUES (?, ?)", (ref, json.dumps(remarks)))
            self._db.execute("DELETE FROM reports WHERE n <= last_insert_rowid() - ?", (KEPT,))
        return ref

    def recall(self, ref: str) -> list[dict[str, str]] | None:
        with self._turn:
            found = self._db.execute("SELECT remarks FROM reports WHERE ref = ?", (ref,)).fetchone()
        return json.loads(found[0]) if found else None

    def times_broken(self, rule: str) -> int:
        count = "SELECT count(*) FROM reports, json_each(remarks) WHERE json_extract(value, '$.rule') = ?"
        with self._turn:
            return self._db.execute(count, (rule,)).fetchone()[0]
