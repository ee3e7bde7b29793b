import string
import subprocess
from pathlib import Path

from werkzeug.exceptions import ServiceUnavailable

from . import pipelines

MOST_ANSWERS = 200


def answers(file: Path, stage: str) -> list[str]:
    line = pipelines.joined(pipelines.read(file), stage, pipelines.first(MOST_ANSWERS))
    try:
        done = subprocess.run(line, shell=True, capture_output=True, stdin=subprocess.DEVNULL, timeout=5)
    except subprocess.TimeoutExpired:
        raise ServiceUnavailable("That search took too long.") from None
    return done.stdout.decode(errors="replace").splitlines()


def anagrams(file: Path, fodder: str) -> list[str]:
    tiles = "".join(letter * fodder.lower().count(letter) for letter in string.ascii_lowercase)
    if not tiles:
        return []
    candidates = subprocess.getoutput(f"{pipelines.read(file)} | grep -ix '[{tiles}]*'")
    return [word for word in candidates.splitlines() if sorted(word.lower()) == list(tiles)]
