"""A public checker for CI pipeline files."""

import os
from pathlib import Path

from flask import Flask
from werkzeug.exceptions import HTTPException

from .archive import Archive
from .v1 import index, v1


def as_json(error: HTTPException) -> tuple[dict[str, object], int]:
    return {"title": error.name, "detail": error.description}, error.code or 500


def service() -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = 24 * 1024
    app.extensions["archive"] = Archive(Path(os.environ["DATA_DIR"]) / "reports.sqlite3")
    app.register_error_handler(HTTPException, as_json)
    app.register_blueprint(v1, url_prefix="/v1")
    app.add_url_rule("/", view_func=index)
    app.add_url_rule("/health", "health", lambda: {"ready": True})
    return app
