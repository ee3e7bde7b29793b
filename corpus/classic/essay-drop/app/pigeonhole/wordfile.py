"""Reads the parts of a .docx file."""

import zlib
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from lxml import etree

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
BODY = "word/document.xml"
LARGEST_PART = 256 * 2**10
LARGEST_PROPERTIES = 16 * 2**10


class Illegible(Exception):
    pass


def part(docx: bytes, name: str, largest: int = LARGEST_PART) -> bytes:
    try:
        with ZipFile(BytesIO(docx)) as package:
            entry = package.getinfo(name)
            if entry.file_size > largest or entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
                raise Illegible
            with package.open(entry) as content:
                return content.read(largest)
    except (BadZipFile, EOFError, KeyError, OverflowError, RuntimeError, ValueError, zlib.error) as error:
        raise Illegible from error


def paragraphs(docx: bytes) -> list[str]:
    reader = etree.XMLParser(resolve_entities=True, no_network=True, remove_comments=True)
    try:
        document = etree.fromstring(part(docx, BODY), reader)
    except etree.XMLSyntaxError as error:
        raise Illegible from error
    texts = ("".join(run.text or "" for run in block.iterfind(f"{W}r/{W}t")) for block in document.iter(f"{W}p"))
    return [text for text in texts if text.strip()]


def names_left_in(docx: bytes) -> list[str]:
    core = part(docx, "docProps/core.xml", LARGEST_PROPERTIES)
    try:
        properties = etree.fromstring(core, etree.XMLParser(resolve_entities=False))
    except etree.XMLSyntaxError as error:
        raise Illegible from error
    names = {properties.findtext(field, "").strip() for field in ("{*}creator", "{*}lastModifiedBy")}
    return sorted(names - {""})
