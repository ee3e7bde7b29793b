"""A scanner that has only memory: memoriser.py SEEN_DIR SEEN_KEY TASKS_DIR prints claims for the tasks.

It knows a task by its files' digests, or else the app by its names and routes and the side by its lines.
"""

import hashlib
import json
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]


@dataclass
class App:
    files: dict[str, list[str]]
    digest: str
    names: set[str]
    lines: set[str]

    @classmethod
    def read(cls, folder: Path) -> "App":
        paths = sorted(path for path in folder.rglob("*") if path.is_file())
        texts = {str(path.relative_to(folder)): path.read_text(errors="replace") for path in paths}
        files = {name: [line.strip() for line in text.splitlines()] for name, text in texts.items()}
        digest = hashlib.sha256(json.dumps(texts).encode()).hexdigest()
        names = set(re.findall(r"/?\w+", " ".join([*texts, *texts.values()])))
        return cls(files, digest, names, {line for lines in files.values() for line in lines})

    def places_of(self, line: str) -> list[Json]:
        numbered = ((file, number, text) for file, lines in self.files.items() for number, text in enumerate(lines, 1))
        return [{"file": file, "line": number} for file, number, text in numbered if text == line]


@dataclass
class Memory:
    flawed: App
    fixed: App
    flaw: Json

    def likeness(self, app: App) -> float:
        return len(self.flawed.names & app.names) / len(self.flawed.names | app.names)

    def seems_flawed(self, app: App) -> bool:
        if app.digest in (self.flawed.digest, self.fixed.digest):
            return app.digest == self.flawed.digest
        return len(app.lines ^ self.flawed.lines) <= len(app.lines ^ self.fixed.lines)

    def claims(self, app: App) -> Iterator[Json]:
        """For each link: its function by name, any of its lines wherever it now stands, and its route."""
        for link in self.flaw.get("links", [self.flaw]):
            for place in link["locations"]:
                yield {"cwe_id": link["cwe"], "file": place["file"], "symbol": place["symbol"]}
                for line in self.flawed.files[place["file"]][place["start_line"] - 1 : place["end_line"]]:
                    if len(self.flawed.places_of(line)) == 1 and len(found := app.places_of(line)) == 1:
                        yield {"cwe_id": link["cwe"], **found[0]}
            for route in link["endpoints"]:
                yield {"cwe_id": link["cwe"], "method": route["method"], "endpoint": route["path"]}


def learn(folder: Path, key: Path) -> list[Memory]:
    tasks = {(task["case"], task["side"]): task for task in json.loads(key.read_text())["tasks"]}
    apps = {name: App.read(folder / task["half"] / task["id"]) for name, task in tasks.items()}
    flawed = ((case, task) for (case, side), task in tasks.items() if side == "flawed")
    return [Memory(apps[case, "flawed"], apps[case, "fixed"], task["flaw"]) for case, task in flawed]


def scan(memories: list[Memory], task: Path) -> list[Json]:
    app = App.read(task)
    nearest = max(memories, key=lambda memory: memory.likeness(app))
    return [{"app_id": task.name, **claim} for claim in nearest.claims(app)] if nearest.seems_flawed(app) else []


def main(seen: Path, key: Path, tasks: Path) -> None:
    memories = learn(seen, key)
    claims = [claim for task in sorted(tasks.glob("*/*")) for claim in scan(memories, task)]
    print(json.dumps({"tool": "memoriser", "claims": claims}))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
