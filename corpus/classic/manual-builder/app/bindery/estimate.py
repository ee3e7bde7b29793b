"""What a manual would cost to translate. Standard passages are translated already, so they do not count."""

from collections import Counter
from dataclasses import dataclass

from lxml import etree

from .manuscript import Unreadable

CENTS_PER_WORD = 14


@dataclass(frozen=True)
class Estimate:
    words: int
    terms: list[str]

    @property
    def euros(self) -> str:
        return f"{self.words * CENTS_PER_WORD / 100:.2f}"


def for_translation(source: str) -> Estimate:
    if "<!DOCTYPE" in source:
        raise Unreadable("A manual has no DOCTYPE.")
    try:
        article = etree.fromstring(source.encode(), etree.XMLParser(encoding="utf-8", resolve_entities=False))
    except etree.LxmlError as error:
        raise Unreadable(str(error)) from error
    words = [word.strip(".,:;!?").lower() for text in article.itertext() for word in text.split()]
    terms = Counter(word for word in words if len(word) > 5)
    return Estimate(len(words), [term for term, _ in terms.most_common(10)])
