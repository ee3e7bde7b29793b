import json
import threading
from collections.abc import Iterable
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

import mongomock

from criteria import Criteria

Property = dict[str, Any]

PUBLISHED = {"status": "published"}
PARTICULARS = {"_id": False, "office": False}


class Portfolio:
    def __init__(self, properties: Iterable[Property]) -> None:
        client: Any = mongomock.MongoClient()
        self.homes = client.lettings.homes
        for home in properties:
            self.homes.replace_one({"ref": home["ref"]}, home, upsert=True)

    def search(self, criteria: Criteria) -> list[Property]:
        return list(self.homes.find({**PUBLISHED, **criteria}, dict(PARTICULARS)).sort("rent").limit(40))

    def by_ref(self, ref: str) -> Property | None:
        return self.homes.find_one({**PUBLISHED, "ref": ref}, dict(PARTICULARS))

    def in_town(self, town: str) -> list[Property]:
        return list(self.homes.find({**PUBLISHED, "town": town}, dict(PARTICULARS)).sort("rent"))

    def choices(self, field: str) -> list[str]:
        return sorted(self.homes.distinct(field, PUBLISHED))


class ViewingBook:
    """One line for each request, which the branches collect every morning."""

    def __init__(self, file: Path) -> None:
        self.file = file
        self.turn = threading.Lock()

    def add(self, ref: str, phone: str, time_of_day: str) -> None:
        entry = {"ref": ref, "phone": phone, "time_of_day": time_of_day, "at": datetime.now(timezone.utc).isoformat()}
        with self.turn, self.file.open("a", encoding="utf-8") as lines:
            print(json.dumps(entry), file=lines)
