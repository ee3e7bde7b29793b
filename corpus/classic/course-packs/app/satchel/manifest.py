"""Packs that are exported from a learning platform describe their lessons in imsmanifest.xml."""

from pathlib import Path

from lxml import etree
from werkzeug.exceptions import NotFound, UnprocessableEntity

LARGEST = 256 << 10


def lesson_titles(contents: str) -> list[str]:
    manifest = Path(contents, "imsmanifest.xml")
    if not manifest.is_file():
        raise NotFound("The pack has no manifest, or is not unpacked yet.")
    if manifest.stat().st_size > LARGEST:
        raise UnprocessableEntity("A manifest is at most 256 kB.")
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True)
    try:
        tree = etree.fromstring(manifest.read_bytes(), parser)
    except etree.XMLSyntaxError:
        raise UnprocessableEntity("The manifest is not well-formed.") from None
    return [item.findtext("{*}title", "").strip() for item in tree.iter("{*}item")]
