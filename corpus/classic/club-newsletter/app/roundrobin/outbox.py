"""One folder for each club, from which the mail relay collects."""

import json
import os
import time
from glob import glob

SPOOL = os.path.join(os.environ["DATA_DIR"], "outbox")


def post(club_id: int, mail: dict[str, str]) -> str:
    ticket = f"{time.time_ns()}{os.urandom(4).hex()}"
    os.makedirs(f"{SPOOL}/{club_id}", exist_ok=True)
    with open(f"{SPOOL}/{club_id}/{ticket}.json", "x") as file:
        json.dump(mail, file)
    return ticket


def waiting(club_id: int) -> list[str]:
    return sorted((name.removesuffix(".json") for name in glob("*.json", root_dir=f"{SPOOL}/{club_id}")), reverse=True)


def read(club_id: int, ticket: str) -> dict[str, str] | None:
    if not ticket.isalnum():
        return None
    try:
        with open(f"{SPOOL}/{club_id}/{ticket}.json") as file:
            return json.load(file)
    except OSError:
        return None
