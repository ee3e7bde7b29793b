"""Each upload lies in a tray of its own. Whoever knows the tray's id may work on it."""

import os
import pickle
import shutil
import time
from dataclasses import dataclass
from pathlib import Path
from uuid import UUID, uuid4

from . import cues

TRAYS = Path(os.environ["DATA_DIR"], "trays")
KEPT_SECONDS = 24 * 3600


class Declined(Exception):
    """Holds a sentence for the visitor."""


@dataclass
class Outcome:
    job: str
    summary: str


@dataclass
class Tray:
    id: UUID

    @classmethod
    def receive(cls, name: str, content: bytes) -> "Tray":
        if "/" in name or "\\" in name or name.startswith(".") or not name.isprintable() or len(name.encode()) > 200:
            raise Declined("We cannot keep a file under that name.")
        if not name.endswith(".srt") or not cues.read(content):
            raise Declined("Choose a SubRip file, ending in .srt.")
        tray = cls(uuid4())
        tray.folder.mkdir(parents=True)
        (tray.folder / name).write_bytes(content)
        return tray

    @property
    def folder(self) -> Path:
        return TRAYS / self.id.hex

    def subtitles(self) -> Path:
        return next(self.folder.glob("*.srt"))

    def outcomes(self) -> list[Outcome]:
        try:
            return pickle.loads((self.folder / "outcomes").read_bytes())
        except FileNotFoundError:
            return []

    def record(self, outcome: Outcome) -> None:
        draft = self.folder / uuid4().hex
        draft.write_bytes(pickle.dumps([outcome, *self.outcomes()[:19]]))
        draft.replace(self.folder / "outcomes")

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)


def sweep() -> None:
    for folder in TRAYS.glob("*"):
        if folder.stat().st_mtime < time.time() - KEPT_SECONDS:
            Tray(UUID(folder.name)).discard()
