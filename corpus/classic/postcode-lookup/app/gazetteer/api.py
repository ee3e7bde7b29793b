import json

from flask import Blueprint, Response, abort, jsonify, request
from flask.typing import ResponseReturnValue

from . import index

v1 = Blueprint("api", __name__, url_prefix="/api")


@v1.errorhandler(404)
def unknown(error: Exception) -> ResponseReturnValue:
    return jsonify(error="No such postcode in the district."), 404


@v1.get("/postcodes/<postcode>")
def single(postcode: str) -> ResponseReturnValue:
    place = index.find(postcode) or abort(404)
    return jsonify(place._asdict())


@v1.get("/suggest")
def suggest() -> ResponseReturnValue:
    words = request.args.get("q", "").strip()[:100]
    limit = request.args.get("limit", "5")[:100]
    if not limit.isdecimal() or not 1 <= int(limit) <= 20:
        return json.dumps({"error": "The limit is a number from 1 to 20.", "limit": limit}), 400
    matches = [place._asdict() for place in index.everywhere() if place.mentions(words)]
    return json.dumps({"query": words, "total": len(matches), "matches": matches[: int(limit)]})


@v1.get("/distance")
def distance() -> ResponseReturnValue:
    start = index.find(request.args.get("from", "")) or abort(404)
    end = index.find(request.args.get("to", "")) or abort(404)
    return jsonify({"from": start.postcode, "to": end.postcode, "kilometres": start.kilometres_to(end)})


@v1.get("/wards/<ward>/points")
def ward_points(ward: str) -> ResponseReturnValue:
    features = [
        {
            "type": "Feature",
            "geometry": {"type": "Point", "coordinates": [place.longitude, place.latitude]},
            "properties": {"postcode": place.postcode},
        }
        for place in index.everywhere()
        if place.ward == ward
    ]
    return Response(json.dumps({"type": "FeatureCollection", "features": features}), mimetype="application/geo+json")
