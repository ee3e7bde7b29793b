import time
from dataclasses import dataclass

from lxml import etree

FRESH_SECONDS = 300


@dataclass(frozen=True)
class Badge:
    kind: str
    body: bytes
    fetched: float

    def seconds_left(self) -> int:
        return max(0, int(self.fetched + FRESH_SECONDS - time.time()))

    def caption(self) -> str:
        if self.kind != "image/svg+xml":
            return ""
        reader = etree.XMLParser(resolve_entities=False, load_dtd=False, no_network=True)
        try:
            drawing = etree.fromstring(self.body, reader)
        except etree.XMLSyntaxError:
            return ""
        return drawing.findtext("{*}title", "").strip()[:2000]
