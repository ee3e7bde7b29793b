import html
import re

from ..errors import ServiceError
from . import fetching
from .links import web_address

TITLE = re.compile(r"<title[^<>]{0,200}>([^<]{1,1000})</title>", re.IGNORECASE)


def describe(url: str) -> dict[str, str | None]:
    address = web_address(url)
    try:
        opening = fetching.page_opening(address)
    except (OSError, ValueError):
        raise ServiceError("That page could not be read.") from None
    match = TITLE.search(opening)
    return {"url": address, "title": " ".join(html.unescape(match[1]).split())[:160] if match else None}
