"""What every request has to carry, and the shapes that bodies may take."""

from collections.abc import Callable
from secrets import compare_digest
from typing import Any

from flask import abort, g, request, session

Json = dict[str, Any]
OPEN_TO_ALL = {"contents", "ovens_lit", "staff.clock_in"}


def admit() -> None:
    if request.endpoint is None or request.endpoint in OPEN_TO_ALL:
        return
    if "employee" not in session:
        abort(401, "Post your badge and password to /v1/session first.")
    g.me = session["employee"]
    if request.method not in ("GET", "HEAD", "OPTIONS"):
        if not compare_digest(request.headers.get("X-CSRF-Token", "").encode(), session["csrf"].encode()):
            abort(403, "Send the csrf value of /v1/session as X-CSRF-Token.")


def line(value: object) -> bool:
    return isinstance(value, str) and len(value) <= 200 and value.isprintable()


def hour(value: object) -> bool:
    return type(value) is int and 0 <= value <= 24


def received(**shapes: Callable[[object], bool]) -> Json:
    try:
        sent = request.get_json()
    except RecursionError:
        sent = None
    if not isinstance(sent, dict) or not all(key in shapes and shapes[key](value) for key, value in sent.items()):
        abort(422, f"Send an object with well-formed values for any of: {', '.join(shapes)}.")
    return sent
