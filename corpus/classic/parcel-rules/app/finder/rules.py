"""Conditions on a depot's fields, such as `max_kg >= 20 and not chilled`."""

import re
from types import CodeType
from typing import Any

LONGEST = 300
RESERVED = re.compile(
    r"__|\b(?:import|open|exec|eval|compile|input|getattr|setattr|globals|locals|lambda|os|sys|subprocess)\b",
    re.IGNORECASE,
)


class RuleError(Exception):
    pass


def prepare(text: str) -> CodeType:
    if len(text) > LONGEST:
        raise RuleError(f"A condition has at most {LONGEST} characters.")
    try:
        if RESERVED.search(text):
            raise RuleError("A condition may only compare fields.")
        return compile(text, "where", "eval")
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise RuleError("The condition could not be read.") from error


def keep_matching(rows: list[dict[str, Any]], text: str) -> list[dict[str, Any]]:
    rule = prepare(text)
    try:
        return [row for row in rows if eval(rule, {}, dict(row))]
    except Exception as error:
        raise RuleError("The condition does not fit the fields.") from error
