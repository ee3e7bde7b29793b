"""Short links to a choice of calendars. Whoever has the link may open it."""

import os
import secrets
import shelve
from threading import Lock

DRAWER = os.path.join(os.environ["DATA_DIR"], "kept")
one_at_a_time = Lock()


def remember(label: str, feeds: list[str]) -> str:
    code = secrets.token_urlsafe(16)
    with one_at_a_time, shelve.open(DRAWER) as drawer:
        drawer[code] = (label, feeds)
    return code


def recall(code: str) -> tuple[str, list[str]] | None:
    with one_at_a_time, shelve.open(DRAWER) as drawer:
        return drawer.get(code)
