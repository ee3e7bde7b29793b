import re
from dataclasses import dataclass
from itertools import groupby


class ChartError(Exception):
    """Something that the knitter can put right."""


@dataclass
class Chart:
    title: str
    drawn: str
    yarns: dict[str, str]
    rows: list[str]
    uses: list[str]

    def __post_init__(self) -> None:
        if not (isinstance(self.yarns, dict) and isinstance(self.rows, list) and isinstance(self.uses, list)):
            raise ChartError("A chart needs a key of yarns, a list of rows and a list of uses.")
        if not all(fits(r".{1,80}", words) for words in [self.title, *self.uses]):
            raise ChartError("The title and each use take 1 to 80 letters.")
        if not all(fits("[A-H]", key) and fits("#[0-9a-f]{6}", shade) for key, shade in self.yarns.items()):
            raise ChartError("Yarns are lettered A to H, with shades such as #aa3322.")
        if not self.yarns or not 1 <= len(self.rows) <= 80:
            raise ChartError("A chart has at least one yarn, and 1 to 80 rows.")
        if not all(fits("[A-H]{1,80}", row) and set(row) <= set(self.yarns) for row in self.rows):
            raise ChartError("Each row is up to 80 letters from the key.")

    def in_words(self) -> list[str]:
        """Worked in the round: from the bottom up, and from right to left."""
        return [", ".join(f"k{len(list(run))} {yarn}" for yarn, run in groupby(row[::-1])) for row in self.rows[::-1]]


def fits(pattern: str, value: object) -> bool:
    return isinstance(value, str) and value.isprintable() and re.fullmatch(pattern, value) is not None
