import re
from typing import NamedTuple

STAMP = r"(\d\d):([0-5]\d):([0-5]\d),(\d{3})"
CUE = re.compile(rf"^{STAMP} --> {STAMP}.*\n((?:.+\n?)+)", re.MULTILINE | re.ASCII)


class Cue(NamedTuple):
    start: int
    end: int
    text: str


def milliseconds(*parts: str) -> int:
    hours, minutes, seconds, rest = map(int, parts)
    return ((hours * 60 + minutes) * 60 + seconds) * 1000 + rest


def stamp(moment: int) -> str:
    seconds, rest = divmod(max(moment, 0), 1000)
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02},{rest:03}"


def read(content: bytes) -> list[Cue]:
    text = content.decode("utf-8-sig", "replace").replace("\r\n", "\n")
    return [Cue(milliseconds(*cue[:4]), milliseconds(*cue[4:8]), cue[8].strip()) for cue in CUE.findall(text)]


def write(cues: list[Cue]) -> bytes:
    blocks = (f"{number}\n{stamp(cue.start)} --> {stamp(cue.end)}\n{cue.text}\n" for number, cue in enumerate(cues, 1))
    return "\n".join(blocks).encode()
