"""Lenders can see how a record from their own catalogue would read on our walls."""

from lxml import etree

WORDS_ON_A_CARD = 50


def draft_label(record: str) -> dict[str, str] | None:
    parser = etree.XMLParser(resolve_entities=False, load_dtd=False, no_network=True, encoding="utf-8")
    try:
        root = etree.fromstring(record.encode(), parser)
    except etree.XMLSyntaxError:
        return None
    words = root.findtext("description", "").split()
    text = " ".join(words[:WORDS_ON_A_CARD]) + ("…" if len(words) > WORDS_ON_A_CARD else "")
    return {"title": root.findtext("title", "Untitled"), "made": root.findtext("date", "undated"), "text": text}
