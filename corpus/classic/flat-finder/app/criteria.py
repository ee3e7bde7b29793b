"""Searches are written in the address: town=Ashwick&rent[$lte]=950."""

import re
from collections.abc import Callable, Mapping

from werkzeug.exceptions import BadRequest

Criteria = dict[str, dict[str, str | int]]

PARAMETER = re.compile(r"([^\[\]]{1,40})(?:\[([^\[\]]{1,12})\])?")
FIELDS: dict[str, Callable[[str], str | int]] = {"town": str, "kind": str, "bedrooms": int, "rent": int}
COMPARISONS = {"$eq": "is", "$ne": "is not", "$gte": "at least", "$lte": "at most"}


def split_parameter(name: str) -> tuple[str, str]:
    parts = PARAMETER.fullmatch(name)
    if parts is None:
        raise BadRequest("Part of that search could not be read.")
    return parts[1], parts[2] or "$eq"


def from_query(query: Mapping[str, str]) -> Criteria:
    if len(query) > 12:
        raise BadRequest("That search has too many parts.")
    criteria: Criteria = {}
    for name, text in query.items():
        if not text:
            continue
        field, comparison = split_parameter(name)
        if field.startswith("$"):
            raise BadRequest(f"We cannot search by {name}.")
        try:
            criteria.setdefault(field, {})[comparison] = FIELDS.get(field, str)(text[:80])
        except ValueError:
            raise BadRequest(f"Give {field} as a whole number.") from None
    return criteria


def in_words(criteria: Criteria) -> list[str]:
    return [
        f"{field} {COMPARISONS.get(comparison, comparison)} {value}"
        for field, conditions in criteria.items()
        for comparison, value in conditions.items()
    ]
