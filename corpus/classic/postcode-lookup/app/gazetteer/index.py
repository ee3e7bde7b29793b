"""Two dbm files: the postcodes, rebuilt from the survey at each start, and the corrections that people send."""

import csv
import dbm.dumb
import json
import os
import pickle
import threading
import uuid

from .places import Place, squeezed

SURVEY = os.path.join(os.path.dirname(__file__), "postcodes.tsv")
POSTCODES = os.path.join(os.environ["DATA_DIR"], "postcodes")
CORRECTIONS = os.path.join(os.environ["DATA_DIR"], "corrections")

one_writer = threading.Lock()


def rebuild() -> None:
    with open(SURVEY, encoding="utf-8", newline="") as survey, dbm.dumb.open(POSTCODES, "n", 0o600) as table:
        for postcode, street, town, ward, latitude, longitude in csv.reader(survey, delimiter="\t"):
            place = Place(postcode, street, town, ward, float(latitude), float(longitude))
            table[squeezed(postcode)] = pickle.dumps(place)


def everywhere() -> list[Place]:
    with dbm.dumb.open(POSTCODES, "r") as table:
        return sorted(pickle.loads(record) for record in table.values())


def find(postcode: str) -> Place | None:
    return next((place for place in everywhere() if squeezed(place.postcode) == squeezed(postcode)), None)


def nearest(centre: Place, count: int) -> list[Place]:
    return sorted((place for place in everywhere() if place != centre), key=centre.kilometres_to)[:count]


def file_correction(place: Place, remark: str) -> None:
    with one_writer, dbm.dumb.open(CORRECTIONS, "c", 0o600) as table:
        table[uuid.uuid4().hex] = json.dumps({"postcode": place.postcode, "remark": remark})
