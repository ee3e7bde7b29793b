"""Standard passages that many manuals share."""

from pathlib import Path

from lxml import etree

FOLDER = Path(__file__).with_name("passages")
PIECES = {path.name: path.read_text(encoding="utf-8") for path in sorted(FOLDER.iterdir())}


def load(name: str, form: str) -> "etree._Element | str | None":
    text = PIECES.get(name)
    if form == "text" or text is None:
        return text
    return etree.fromstring(text)
