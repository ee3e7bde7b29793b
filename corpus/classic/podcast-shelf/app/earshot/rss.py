from lxml import etree

from earshot.orm import Episode, Show

WEB = ("http://", "https://")


def show_from(document: bytes) -> Show | None:
    if b"<!DOCTYPE" in document:
        return None
    parser = etree.XMLParser(encoding="utf-8", resolve_entities=False, remove_comments=True, remove_pis=True)
    try:
        channel = etree.fromstring(document, parser).find("channel")
    except etree.XMLSyntaxError:
        return None
    if channel is None:
        return None
    show = Show(title=channel.findtext("title", "").strip()[:150] or "Untitled show")
    show.artwork = channel.findtext("image/url", "").strip()[:500]
    for item in channel.findall("item[enclosure]")[:100]:
        audio = item.find("enclosure").get("url", "")[:500]
        if audio.startswith(WEB):
            title = item.findtext("title", "Untitled episode")[:150]
            show.episodes.append(Episode(title=title, notes=item.findtext("description", "")[:8000], audio=audio))
    return show
