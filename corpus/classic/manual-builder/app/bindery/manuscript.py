from pathlib import Path

from lxml import etree

from . import boilerplate

ARTICLE = "{http://docbook.org/ns/docbook}article"
TO_HTML = etree.XSLT(
    etree.parse(Path(__file__).with_name("pages.xsl")), access_control=etree.XSLTAccessControl.DENY_ALL
)


class Unreadable(ValueError):
    pass


def assemble(source: str) -> etree._Element:
    parser = etree.XMLParser(encoding="utf-8", resolve_entities=False, load_dtd=False, no_network=True)
    try:
        article = etree.fromstring(source.encode(), parser, base_url=f"{boilerplate.FOLDER}/")
        if article.tag != ARTICLE or article.getroottree().docinfo.doctype:
            raise Unreadable("A manual is one DocBook 5 article, with no DOCTYPE.")
        article.getroottree().xinclude()
    except etree.LxmlError as error:
        raise Unreadable(str(error)) from error
    return article


def typeset(element: etree._Element) -> str:
    return str(TO_HTML(element))
