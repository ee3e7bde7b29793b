from typing import Any

from flask import request
from werkzeug.exceptions import BadRequest, UnprocessableEntity


def json_object() -> dict[str, Any]:
    try:
        body = request.get_json()
    except RecursionError:
        body = None
    if not isinstance(body, dict):
        raise BadRequest("Send a JSON object.")
    return body


def line_of_text(name: str, value: object, longest: int) -> str:
    if not isinstance(value, str) or len(value) > longest or not value.isprintable():
        raise UnprocessableEntity(f"{name} must be one line of at most {longest} characters.")
    return value
