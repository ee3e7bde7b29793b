"""Batches that people have kept, one small file for each, under a reference that only they are given."""

import json
import os
import uuid
from datetime import date, timedelta
from pathlib import Path
from typing import TypedDict

SHELF = Path(os.environ["DATA_DIR"], "batches")
WEEKS_IT_KEEPS = {"jam": 52, "marmalade": 104, "chutney": 78, "pickle": 26, "curd": 4}


class Batch(TypedDict):
    text: str
    kind: str
    made: str


def best_before(kind: str, made: date) -> str:
    return f"{made + timedelta(weeks=WEEKS_IT_KEEPS[kind]):%d %b %Y}"


def shelve(batch: Batch) -> uuid.UUID:
    reference = uuid.uuid4()
    SHELF.mkdir(exist_ok=True)
    (SHELF / reference.hex).write_text(json.dumps(batch), encoding="utf-8")
    return reference


def fetch(reference: uuid.UUID) -> Batch | None:
    try:
        return json.loads((SHELF / reference.hex).read_text(encoding="utf-8"))
    except FileNotFoundError:
        return None
