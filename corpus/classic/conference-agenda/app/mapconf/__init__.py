"""The programme of MapConf: a small JSON service, and the pages that draw it."""

from os import environ
from pathlib import Path

from flask import Flask, Response

from . import feed, screens
from .programme import load_programme


def with_headers(response: Response) -> Response:
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["X-Frame-Options"] = "SAMEORIGIN"
    return response


def assemble() -> Flask:
    site = Flask(__name__)
    site.config["PROGRAMME"] = Path(environ["DATA_DIR"]) / "programme.db"
    site.config["MAX_CONTENT_LENGTH"] = 900
    site.register_blueprint(screens.routes)
    site.register_blueprint(feed.routes, url_prefix="/api")
    site.add_url_rule("/health", "health", lambda: "running\n")
    site.after_request(with_headers)
    with site.app_context():
        load_programme()
    return site
