"""The hidden fields of the move form. Each tab carries its own attempt, so several can be open at once."""

import hmac
import secrets

import jsonpickle
from flask import abort, request, session

from tactics import Attempt, Puzzle


def form_stamp() -> str:
    return session.setdefault("stamp", secrets.token_urlsafe(24))


def check_stamp() -> None:
    if request.method == "POST" and not hmac.compare_digest(
        request.form.get("stamp", "").encode(), form_stamp().encode()
    ):
        abort(400, "This page has expired. Open the puzzle again.")


def write_attempt(attempt: Attempt) -> str:
    return jsonpickle.encode(attempt, keys=True)


def read_attempt(text: str, puzzle: Puzzle) -> Attempt:
    try:
        attempt: Attempt = jsonpickle.decode(text, keys=True)
        attempt.resume(puzzle)
    except Exception:
        abort(400, "We lost track of your moves. Open the puzzle again.")
    return attempt
