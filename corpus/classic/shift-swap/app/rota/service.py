import os

from flask import Flask
from werkzeug.exceptions import HTTPException

from rota import tables, wire
from rota.resources import availability, offers, staff

service = Flask("rota", static_folder=None)
service.config.from_mapping(
    MAX_CONTENT_LENGTH=4000,
    ROTA_FILE=os.path.join(os.environ["DATA_DIR"], "rota.sqlite"),
    SECRET_KEY=os.environ["SECRET_KEY"],
    SESSION_COOKIE_SAMESITE="Strict",
)
service.before_request(wire.admit)
service.before_request(tables.plug_in)
service.teardown_appcontext(tables.unplug)
for resource in (availability, offers, staff):
    service.register_blueprint(resource.routes, url_prefix="/v1")
tables.provision(service)


@service.get("/")
def contents() -> wire.Json:
    return {name: {"href": f"/v1/{name}"} for name in ("session", "me", "availability", "shifts", "offers")}


@service.get("/health")
def ovens_lit() -> wire.Json:
    return {"ovens": "lit"}


@service.errorhandler(HTTPException)
def problem(error: HTTPException) -> tuple[wire.Json, int]:
    return {"title": error.name, "detail": error.description}, error.code or 500
