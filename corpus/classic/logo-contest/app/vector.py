from lxml import etree

SVG = "{http://www.w3.org/2000/svg}"


def description(drawing: bytes) -> str:
    """The words that the designer saved in the drawing's properties."""
    reader = etree.XMLParser(resolve_entities=False, load_dtd=False, no_network=True)
    try:
        root = etree.fromstring(drawing, reader)
    except etree.XMLSyntaxError as error:
        raise ValueError("We could not open that file. Export it again as plain SVG.") from error
    if root.tag != f"{SVG}svg":
        raise ValueError("The drawing must be an SVG file.")
    return " ".join(root.findtext(f"{SVG}desc", "").split())[:300]
