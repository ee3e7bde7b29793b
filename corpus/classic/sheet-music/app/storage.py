"""The library on disk: index.json, a folder of parts for each score, and readers' reports of misprints."""

import json
import os
import shutil
import subprocess
import uuid
from dataclasses import dataclass
from datetime import date


class NotHeld(LookupError):
    """The library has no such item."""


@dataclass(frozen=True)
class Score:
    slug: str
    collection: str
    title: str
    key: str
    metre: str
    parts: dict[str, str]


class ScoreStore:
    def __init__(self, home: str, starter: str) -> None:
        index_file = os.path.join(home, "index.json")
        if not os.path.exists(index_file):
            shutil.copytree(os.path.join(starter, "scores"), os.path.join(home, "scores"), dirs_exist_ok=True)
            shutil.copyfile(os.path.join(starter, "index.json"), index_file)
        with open(index_file, encoding="utf-8") as handle:
            index = json.load(handle)
        self.collections: dict[str, str] = index["collections"]
        self.scores = {entry["slug"]: Score(**entry) for entry in index["scores"]}
        self.scores_dir = os.path.join(home, "scores")
        self.reports_dir = os.path.join(home, "reports")
        os.makedirs(self.reports_dir, exist_ok=True)

    def score(self, slug: str) -> Score:
        if slug not in self.scores:
            raise NotHeld("score")
        return self.scores[slug]

    def collected_in(self, collection: str) -> list[Score]:
        if collection not in self.collections:
            raise NotHeld("collection")
        return [score for score in self.scores.values() if score.collection == collection]

    def find(self, phrase: str) -> list[Score]:
        wanted = phrase.casefold()
        return [
            score
            for score in self.scores.values()
            if any(wanted in text.casefold() for text in (score.title, score.key, score.metre, *score.parts))
        ]

    def read_part(self, name: str) -> tuple[str, bytes]:
        path = os.path.join(self.scores_dir, name.replace("../", ""))
        if not os.path.isfile(path):
            raise NotHeld("part")
        with open(path, "rb") as handle:
            return os.path.basename(path), handle.read()

    def pack(self, collection: str) -> bytes:
        if collection not in self.collections:
            raise NotHeld("collection")
        command = ["tar", "-czf", "-", "-C", self.scores_dir, "--", collection]
        return subprocess.run(command, capture_output=True, check=True, timeout=30).stdout

    def file_report(self, score: Score, bar: int, remark: str) -> str:
        reference = uuid.uuid4().hex
        report = {"title": score.title, "bar": bar, "remark": remark, "received": date.today().isoformat()}
        with open(os.path.join(self.reports_dir, f"{reference}.json"), "x", encoding="utf-8") as handle:
            json.dump(report, handle)
        return reference

    def read_report(self, reference: str) -> dict[str, str | int]:
        try:
            reference = uuid.UUID(reference).hex
            with open(os.path.join(self.reports_dir, f"{reference}.json"), encoding="utf-8") as handle:
                return json.load(handle)
        except (ValueError, FileNotFoundError) as error:
            raise NotHeld("report") from error
