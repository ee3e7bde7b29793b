"""Site Office: job boards for building projects. Only a project's crew works on its boards."""

import os

from flask import Flask, url_for
from werkzeug.exceptions import HTTPException

from . import gate, schema
from .resources import projects


def index() -> dict[str, object]:
    return {
        "service": "Site Office",
        "sign_in": {"post": url_for("gate.issue_pass"), "fields": ["handle", "password"]},
        "projects": url_for("projects.mine"),
    }


def as_problem(error: HTTPException) -> tuple[dict[str, object], int]:
    return {"title": error.name, "detail": error.description}, error.code or 500


def open_office() -> Flask:
    office = Flask(__name__, static_folder=None)
    office.config["SECRET_KEY"] = os.environ["SECRET_KEY"]
    office.config["MAX_CONTENT_LENGTH"] = 12_000
    office.add_url_rule("/", view_func=index)
    office.add_url_rule("/health", "health", lambda: {"office": "open"})
    office.register_error_handler(HTTPException, as_problem)
    office.register_blueprint(gate.api)
    office.register_blueprint(projects.api)
    schema.install()
    return office
