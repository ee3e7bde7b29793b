import shlex
import subprocess
from abc import ABC, abstractmethod
from collections.abc import Mapping
from pathlib import Path

from . import cues
from .tray import Declined

ENCODINGS = ("WINDOWS-1252", "WINDOWS-1250", "WINDOWS-1251", "ISO-8859-7")
SPOKEN_LINES = r"sed -E -e '/-->/d' -e '/^[0-9]+\s*$/d' -e 's/<[^<>]*>//g'"


class Job(ABC):
    title: str

    def __init__(self, file: Path, options: Mapping[str, str]) -> None:
        self.file = file
        self.options = options

    @abstractmethod
    def run(self) -> str:
        """Does the work and sums it up in a sentence."""


class WordCount(Job):
    title = "Word count"

    def run(self) -> str:
        command = f"{SPOKEN_LINES} < '{self.file.name}' | wc -w"
        done = subprocess.run(command, shell=True, cwd=self.file.parent, capture_output=True, timeout=10)
        if done.returncode:
            raise Declined("The words could not be counted.")
        return f"{done.stdout.decode().strip()} words are spoken."


class Recode(Job):
    title = "Convert to UTF-8"

    def run(self) -> str:
        encoding = self.options.get("encoding", "")
        if encoding not in ENCODINGS:
            raise Declined("Choose one of the listed encodings.")
        command = f"iconv -f {encoding} -t UTF-8 < {shlex.quote(self.file.name)}"
        done = subprocess.run(command, shell=True, cwd=self.file.parent, capture_output=True, timeout=10)
        if done.returncode or len(done.stdout) > 1_000_000:
            raise Declined(f"The file does not read as {encoding}.")
        self.file.write_bytes(done.stdout)
        return f"Converted from {encoding}."


class Shift(Job):
    title = "Shift the timing"

    def run(self) -> str:
        try:
            offset = int(self.options.get("milliseconds", ""))
            content = self.file.read_text(encoding="utf-8").encode()
        except ValueError:
            raise Declined("Give a whole number, and convert the file to UTF-8 first.") from None
        if abs(offset) > 600_000:
            raise Declined("Shift by ten minutes at most.")
        moved = [cue._replace(start=cue.start + offset, end=cue.end + offset) for cue in cues.read(content)]
        self.file.write_bytes(cues.write(moved))
        return f"Moved {len(moved)} cues by {offset} ms."


class Pace(Job):
    title = "Reading speed"

    def run(self) -> str:
        every = cues.read(self.file.read_bytes())
        hurried = sum(len(cue.text) * 1000 > 17 * (cue.end - cue.start) for cue in every)
        return f"{hurried} of {len(every)} cues ask for more than 17 characters a second."


MEASURES: dict[str, type[Job]] = {"words": WordCount, "pace": Pace}
EDITS: dict[str, type[Job]] = {"shift": Shift, "recode": Recode}
