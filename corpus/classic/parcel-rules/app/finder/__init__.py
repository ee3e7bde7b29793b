"""Depot finder: where a parcel can be handed in. Public and read-only."""

from flask import Flask, Response, jsonify, url_for
from werkzeug.exceptions import HTTPException

from . import network
from .v1 import v1


def as_problem(error: HTTPException) -> tuple[Response, int]:
    return jsonify(title=error.name, detail=error.description), error.code or 500


def service() -> Flask:
    network.load()
    api = Flask(__name__, static_folder=None)
    api.config["MAX_CONTENT_LENGTH"] = 8192
    api.register_blueprint(v1, url_prefix="/v1")
    api.register_error_handler(HTTPException, as_problem)

    @api.get("/")
    def directory() -> Response:
        return jsonify(
            depots=url_for("v1.find_depots"),
            heavy_depots=url_for("v1.find_depots", where="max_kg >= 50"),
            fields=url_for("v1.describe_fields"),
            towns=url_for("v1.list_towns"),
            placements={
                "method": "POST",
                "href": url_for("v1.place_parcels"),
                "accepts": ["application/json", "application/yaml"],
                "example": {"parcels": [{"ref": "0041", "kg": 12.5, "cm": 80}]},
            },
        )

    @api.get("/health")
    def probe() -> Response:
        return jsonify(serving=bool(network.depots()))

    return api
