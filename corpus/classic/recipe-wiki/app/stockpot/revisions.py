"""One folder for each recipe, and one numbered Markdown file for each revision."""

import os
import re
import unicodedata
from contextlib import suppress
from datetime import datetime, timezone
from pathlib import Path
from typing import NamedTuple

BOOK = Path(os.environ["DATA_DIR"]) / "book"


class Revision(NamedTuple):
    number: int
    saved: datetime
    size: int


def slug_of(title: str) -> str:
    letters = unicodedata.normalize("NFKD", title.replace("'", "")).encode("ascii", "ignore").decode()
    return "-".join(re.findall(r"[a-z0-9]+", letters.lower()))[:60]


def slugs() -> list[str]:
    return sorted(first.parent.name for first in BOOK.glob("*/000001.md"))


def history(slug: str) -> list[Revision]:
    files = {int(path.stem): path.stat() for path in (BOOK / slug).glob("*.md")}
    return [
        Revision(number, datetime.fromtimestamp(stat.st_mtime, timezone.utc), stat.st_size)
        for number, stat in sorted(files.items())
    ]


def text_of(slug: str, number: int) -> str:
    return (BOOK / slug / f"{number:06d}.md").read_text(encoding="utf-8")


def append(slug: str, number: int, text: str) -> None:
    """Raises FileExistsError when someone else has saved that revision first."""
    (BOOK / slug).mkdir(parents=True, exist_ok=True)
    with (BOOK / slug / f"{number:06d}.md").open("x", encoding="utf-8") as file:
        file.write(text.replace("\r\n", "\n"))


def ingredients(title: str) -> list[str]:
    folder = os.path.join(BOOK, slug_of(title))
    newest = max(Path(folder).glob("*.md"), default=None)
    if newest is None:
        return []
    with open(newest, encoding="utf-8") as lines:
        return [line[2:].strip() for line in lines if line.startswith("- ")]


def lay_in_first_pages() -> None:
    for page in Path(__file__).with_name("first_pages").glob("*.md"):
        with suppress(FileExistsError):
            append(page.stem, 1, page.read_text(encoding="utf-8"))
