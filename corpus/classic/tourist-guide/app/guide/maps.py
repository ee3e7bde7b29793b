"""Data for the signposts' phone pages and for walkers' map apps."""

import math

from flask import Blueprint, abort, request, url_for

from . import gazetteer

maps = Blueprint("maps", __name__)

MINUTES_PER_KM = 14


def degrees(name: str, limit: int) -> float:
    value = request.args.get(name, type=float)
    if value is None or not -limit <= value <= limit:
        abort(400, f"Give {name} in degrees.")
    return value


@maps.get("/sights.geojson")
def features() -> dict[str, object]:
    points = [
        {
            "type": "Feature",
            "geometry": {"type": "Point", "coordinates": [sight["longitude"], sight["latitude"]]},
            "properties": {"name": sight["name"], "kind": sight["kind"]},
        }
        for sight in gazetteer.sights("")
    ]
    return {"type": "FeatureCollection", "features": points}


@maps.get("/nearby")
def nearby() -> dict[str, object]:
    walks = [
        {
            "name": sight["name"],
            "page": url_for("tour.sight", slug=sight["slug"]),
            "minutes": round(math.hypot(sight["north_km"], sight["east_km"]) * MINUTES_PER_KM),
        }
        for sight in gazetteer.offsets_from(degrees("lat", 90), degrees("lon", 180))
    ]
    return {"walks": sorted(walks, key=lambda walk: walk["minutes"])[:4]}
