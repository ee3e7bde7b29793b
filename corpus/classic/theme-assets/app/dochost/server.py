import os

import flask
import flask_wtf

from . import volume
from .authors import authors
from .reader import reader

volume.stock()

host = flask.Flask(__name__)
host.config.update(SECRET_KEY=os.environ["SECRET_KEY"], MAX_CONTENT_LENGTH=8_000)
host.register_blueprint(reader)
host.register_blueprint(authors)
flask_wtf.CSRFProtect(host)


@host.after_request
def declared_types_only(response: flask.Response) -> flask.Response:
    response.headers["X-Content-Type-Options"] = "nosniff"
    return response


@host.get("/health")
def mounted() -> tuple[str, int]:
    return ("mounted", 200) if volume.MANUALS.is_dir() else ("no volume", 503)
