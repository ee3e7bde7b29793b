"""Builds the command lines that search a word list."""

import shlex
from pathlib import Path

BLANKS = str.maketrans({"?": ".", "_": ".", "*": ".*", "\\": ""})


def read(file: Path) -> str:
    return f"sort -fu {shlex.quote(str(file))}"


def fitting(pattern: str) -> str:
    expression = shlex.quote(pattern.translate(BLANKS))
    return f"grep -ih -e '^{expression}$'"


def of_length(letters: int) -> str:
    return f"grep -xE '.{{{letters:d}}}'"


def first(count: int) -> str:
    return f"head -n {count:d}"


def joined(*stages: str) -> str:
    return " | ".join(stages)
