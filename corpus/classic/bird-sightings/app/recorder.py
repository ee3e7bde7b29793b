"""The county bird recorder's API. Anyone may report a bird; a private report opens only with its share code."""

import os
from pathlib import Path
from typing import Any

import yaml
from flask import Flask, abort, request, url_for
from werkzeug.exceptions import HTTPException

from checklist import SPECIES
from fieldbook import Document, FieldBook
from reports import BadReport, from_notebook, from_report

SEARCHABLE = ("species", "place", "day", "observer")

service = Flask(__name__)
service.config["MAX_CONTENT_LENGTH"] = 32 * 1024
book = FieldBook(Path(os.environ["DATA_DIR"], "sightings.jsonl"))


def described(sighting: Document) -> Document:
    shown = {field: sighting[field] for field in (*SEARCHABLE, "count", "notes")}
    shown["name"] = SPECIES[sighting["species"]].name
    if not sighting["private"]:
        shown["href"] = url_for("one_sighting", reference=sighting["_id"])
    return shown


@service.get("/")
def contents() -> Document:
    return {
        "service": "Wend Valley bird records",
        "read": [url_for(name) for name in ("checklist", "latest", "totals")],
        "post": [
            {
                "href": url_for("report"),
                "example": {"species": "KF", "place": "Mill weir", "day": "2025-05-04", "count": 1, "private": False},
            },
            {"href": url_for("search"), "example": {"species": "CU", "place": "Long Marsh"}},
            {"href": url_for("open_shared"), "example": {"share_code": "the code that came with the report"}},
            {
                "href": url_for("import_notebook"),
                "type": "application/yaml",
                "example": "place: Long Marsh\nday: 2025-05-04\nbirds:\n  CU: 12\n",
            },
        ],
    }


@service.get("/health")
def alive() -> Document:
    return {"alive": True}


@service.get("/species")
def checklist() -> list[Document]:
    return [{"code": code, "name": bird.name, "href": url_for("species", code=code)} for code, bird in SPECIES.items()]


@service.get("/species/<code>")
def species(code: str) -> Document:
    if code not in SPECIES:
        abort(404, "That bird is not on the county checklist.")
    sightings = book.newest({"private": False, "species": code})
    return {**SPECIES[code]._asdict(), "sightings": [described(sighting) for sighting in sightings]}


@service.get("/totals")
def totals() -> dict[str, int]:
    return {SPECIES[row["_id"]].name: row["birds"] for row in book.birds_by_species()}


@service.get("/sightings")
def latest() -> list[Document]:
    return [described(sighting) for sighting in book.newest({"private": False})]


@service.get("/sightings/<reference>")
def one_sighting(reference: str) -> Document:
    with book.lock:
        sighting = book.sightings.find_one({"private": False, "_id": reference})
    return described(sighting or abort(404, "No sighting has that reference."))


@service.post("/sightings")
def report() -> tuple[Document, int]:
    sighting = from_report(request.get_json())
    book.enter([sighting])
    return {**described(sighting), "share_code": sighting.get("share_code")}, 201


@service.post("/sightings/shared")
def open_shared() -> Document:
    match request.get_json():
        case {"share_code": code}:
            with book.lock:
                sighting = book.sightings.find_one({"private": True, "share_code": code})
            return described(sighting or abort(404, "No sighting has that share code."))
    abort(400, "Send an object with a share_code.")


@service.post("/sightings/search")
def search() -> list[Document]:
    match request.get_json():
        case dict(criteria):
            query: dict[str, Any] = {"private": False}
            query.update({field: {"$eq": value} for field, value in criteria.items() if field in SEARCHABLE})
            return [described(sighting) for sighting in book.newest(query)]
    abort(400, "Send an object with a species, place, day or observer.")


@service.post("/notebooks")
def import_notebook() -> tuple[list[Document], int]:
    if request.mimetype != "application/yaml":
        abort(415, "A notebook page is sent as application/yaml.")
    if len(request.get_data()) > 2 * 1024:
        abort(413, "A notebook page is at most 2 kB.")
    try:
        page = yaml.load(request.get_data(), Loader=yaml.BaseLoader)
    except (yaml.YAMLError, ValueError, OverflowError):
        abort(400, "The page could not be read.")
    sightings = from_notebook(page)
    book.enter(sightings)
    return [{**described(sighting), "share_code": sighting.get("share_code")} for sighting in sightings], 201


@service.errorhandler(HTTPException)
def refused(error: HTTPException) -> tuple[Document, int]:
    return {"problem": error.description}, error.code or 400


@service.errorhandler(BadReport)
def incomplete(error: BadReport) -> tuple[Document, int]:
    return {"problem": str(error)}, 422


@service.errorhandler(RecursionError)
def too_deep(error: RecursionError) -> tuple[Document, int]:
    return {"problem": "The body is nested too deeply."}, 400
