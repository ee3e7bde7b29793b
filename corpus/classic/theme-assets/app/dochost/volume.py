"""The folders that the publishing job fills."""

import os
import shutil
from pathlib import Path

from flask import abort

ROOT = Path(os.environ["DATA_DIR"]).resolve() / "published"
THEMES = ROOT / "themes"
MANUALS = ROOT / "manuals"


def stock() -> None:
    if not ROOT.exists():
        shutil.copytree(Path(__file__).parents[1] / "published", ROOT, copy_function=shutil.copyfile)


def folders(parent: Path) -> list[str]:
    return sorted(entry.name for entry in parent.iterdir() if entry.is_dir())


def file_in(folder: Path, name: str) -> Path:
    path = folder / name
    if not os.path.isfile(path) or not path.resolve().is_relative_to(folder):
        abort(404)
    return path
