from collections.abc import Callable, Mapping
from typing import Any

from flask import abort, request

Rule = Callable[[Any], bool]


def words(longest: int) -> Rule:
    return lambda value: isinstance(value, str) and 0 < len(value) <= longest and value.replace("\n", "").isprintable()


def read(rules: Mapping[str, Rule], *required: str) -> dict[str, Any]:
    try:
        body = request.get_json()
    except RecursionError:
        body = None
    if not isinstance(body, dict) or not body or any(name not in body for name in required):
        abort(422, f"Send an object with {', '.join(required) or 'something to change'}.")
    if not all(name in rules and rules[name](value) for name, value in body.items()):
        abort(422, f"Check the fields. This resource takes {', '.join(rules)}.")
    return body
