"""Things that are kept for a while and then forgotten."""

import pickle
import time
from collections.abc import Callable
from typing import Any

from tables import tables


class Cache:
    def __init__(self, lifetime: int) -> None:
        self.lifetime = lifetime

    def read(self, key: str) -> bytes | None:
        rows = tables.execute("SELECT value FROM kv WHERE key = ? AND expires > ?", (key, time.time()))
        return rows[0][0] if rows else None

    def write(self, key: str, value: bytes) -> None:
        tables.execute("DELETE FROM kv WHERE expires <= ?", (time.time(),))
        tables.execute("REPLACE INTO kv VALUES (?, ?, ?)", (key, value, time.time() + self.lifetime))

    def forget(self, key: str) -> None:
        tables.execute("DELETE FROM kv WHERE key = ?", (key,))

    def remembered(self, key: str, work_out: Callable[[], Any]) -> Any:
        if (held := self.read(key)) is not None:
            return pickle.loads(held)
        value = work_out()
        self.write(key, pickle.dumps(value))
        return value


summaries = Cache(lifetime=600)
drafts = Cache(lifetime=14 * 24 * 3600)
