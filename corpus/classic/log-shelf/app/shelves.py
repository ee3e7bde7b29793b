"""The archive on disk: PROJECT/NUMBER/console.txt, with any reports of the build beside it."""

import os
import shutil
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(os.environ["DATA_DIR"]) / "builds"
CONSOLE = "console.txt"


@dataclass(frozen=True)
class Build:
    project: str
    number: int

    @property
    def folder(self) -> Path:
        return ROOT / self.project / str(self.number)

    @property
    def log_name(self) -> str:
        return f"{self.number}/{CONSOLE}"

    def lines(self) -> list[str]:
        return (self.folder / CONSOLE).read_text(encoding="utf-8", errors="replace").splitlines()

    def outcome(self) -> str:
        closing = self.lines()[-1:]
        if closing == ["Finished: passed"]:
            return "passed"
        return "failed" if closing == ["Finished: failed"] else "interrupted"

    def files(self) -> list[str]:
        return sorted(entry.name for entry in self.folder.iterdir() if entry.is_file() and not entry.is_symlink())


def project_names() -> list[str]:
    return sorted(entry.name for entry in ROOT.iterdir() if entry.is_dir())


def builds_of(project: str) -> list[Build]:
    """Newest first, and empty for a project that the archive does not hold."""
    if project not in project_names():
        return []
    numbers = [int(log.parent.name) for log in (ROOT / project).glob(f"*/{CONSOLE}") if log.parent.name.isdecimal()]
    return [Build(project, number) for number in sorted(numbers, reverse=True)]


def stock_if_empty() -> None:
    if not ROOT.exists():
        shutil.copytree(Path(__file__).parent / "initial", ROOT)
