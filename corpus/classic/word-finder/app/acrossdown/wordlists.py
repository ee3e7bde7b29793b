"""The lists on disk, one entry to a line, and the words proposed for each."""

import os
import shutil
from pathlib import Path

TITLES = {"everyday": "Everyday words", "places": "Places", "crosswordese": "Setters' favourites"}

CURRENT = Path(os.environ["DATA_DIR"], "dict")
PROPOSED = Path(os.environ["DATA_DIR"], "proposed")
FILES = {name: CURRENT / name for name in TITLES}


def lay_out() -> None:
    CURRENT.mkdir(exist_ok=True)
    PROPOSED.mkdir(exist_ok=True)
    for name, file in FILES.items():
        (PROPOSED / name).touch()
        if not file.exists():
            shutil.copyfile(Path(__file__).parent / "dict" / name, file)


def entries(file: Path) -> list[str]:
    return file.read_text(encoding="utf-8").splitlines()


def holding(word: str) -> list[str]:
    return [name for name, file in FILES.items() if word.lower() in map(str.lower, entries(file))]


def waiting() -> dict[str, int]:
    return {name: len(set(entries(PROPOSED / name))) for name in TITLES}


def add_proposal(name: str, word: str) -> None:
    with open(PROPOSED / name, "a", encoding="utf-8") as queue:
        queue.write(word + "\n")
