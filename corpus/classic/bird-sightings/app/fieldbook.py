"""Sightings are queried in memory, and kept between runs as one JSON document a line."""

import json
import threading
from pathlib import Path
from typing import Any

import mongomock

Document = dict[str, Any]

ANNUAL_REPORT = Path(__file__).with_name("annual_report.jsonl")


class FieldBook:
    def __init__(self, journal: Path) -> None:
        self.journal = journal
        self.lock = threading.Lock()
        self.sightings: Any = mongomock.MongoClient().county.sightings
        journal.touch(mode=0o600)
        for source in (ANNUAL_REPORT, journal):
            for line in source.read_text(encoding="utf-8").splitlines():
                self.sightings.insert_one(json.loads(line))

    def enter(self, sightings: list[Document]) -> None:
        with self.lock, self.journal.open("a", encoding="utf-8") as journal:
            journal.writelines(json.dumps(sighting) + "\n" for sighting in sightings)
            self.sightings.insert_many(sightings)

    def newest(self, query: Document) -> list[Document]:
        with self.lock:
            return list(self.sightings.find(query).sort("day", -1).limit(100))

    def birds_by_species(self) -> list[Document]:
        stages = [{"$match": {"private": False}}, {"$group": {"_id": "$species", "birds": {"$sum": "$count"}}}]
        with self.lock:
            return list(self.sightings.aggregate(stages))
