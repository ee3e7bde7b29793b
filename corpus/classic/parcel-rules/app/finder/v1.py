from typing import Any

from flask import Blueprint, request, url_for
from werkzeug.exceptions import BadRequest, NotFound

from . import consignments, network, rules

v1 = Blueprint("v1", __name__)

Document = dict[str, Any]


def linked(depot: Document) -> Document:
    return {**depot, "href": url_for(".show_depot", code=depot["code"])}


def depot_by_code(code: str) -> Document:
    for depot in network.depots(code=code.upper()):
        return depot
    raise NotFound("No depot has that code.")


@v1.get("/fields")
def describe_fields() -> Document:
    examples = ["chilled and max_cm > 100", "kind in ('locker', 'counter')", "'Ferry' in name or 20 <= max_kg < 70"]
    return {
        "fields": {column.name: column.type.python_type.__name__ for column in network.FIELDS},
        "operators": ["==", "!=", "<", "<=", ">", ">=", "in", "not in", "and", "or", "not"],
        "examples": [url_for(".find_depots", where=example) for example in examples],
    }


@v1.get("/depots")
def find_depots() -> Document:
    depots = network.depots()
    if where := request.args.get("where", "").strip():
        try:
            depots = rules.keep_matching(depots, where)
        except rules.RuleError as error:
            raise BadRequest(str(error)) from error
    return {"count": len(depots), "depots": [linked(depot) for depot in depots]}


@v1.get("/depots/<code>")
def show_depot(code: str) -> Document:
    return {**depot_by_code(code), "hours": [url_for(".show_hours", code=code, day=day) for day in network.WEEK]}


@v1.get("/depots/<code>/hours")
def show_hours(code: str) -> Document:
    hours = network.hours_on(depot_by_code(code)["code"], request.args.get("day", "")[:60])
    if hours is None:
        raise BadRequest("Name a day of the week.")
    return hours


@v1.get("/towns")
def list_towns() -> Document:
    return {town: [linked(depot) for depot in network.depots(town=town)] for town in network.towns()}


@v1.post("/placements")
def place_parcels() -> Document:
    parcels = consignments.read_parcels(request.get_data())
    if not 1 <= len(parcels) <= consignments.MOST_PARCELS:
        raise BadRequest(f"Send 1 to {consignments.MOST_PARCELS} parcels, each with ref, kg and cm.")
    depots = network.depots()
    return {
        "placements": [
            {"ref": parcel.ref, "depots": [depot["code"] for depot in depots if parcel.fits(depot)]}
            for parcel in parcels
        ]
    }
