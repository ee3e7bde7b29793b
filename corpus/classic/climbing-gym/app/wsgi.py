import os
from pathlib import Path

from flask import Flask, Response, jsonify
from werkzeug.exceptions import HTTPException

from gym import resources, tables

URLS = {
    "/": resources.Index,
    "/tokens": resources.Tokens,
    "/me": resources.Profile,
    "/climbs": resources.Climbs,
    "/climbs/tally": resources.Tally,
    "/ascents": resources.Ascents,
    "/ascents/<int(max=2147483647):number>": resources.OneAscent,
    "/staff/incidents": resources.Incidents,
}


def as_json(error: HTTPException) -> Response:
    response = jsonify(error=error.description)
    response.status_code = error.code or 500
    response.headers.extend((name, value) for name, value in error.get_headers() if name != "Content-Type")
    return response


def hang_up(error: BaseException | None) -> None:
    tables.database.close()


def build() -> Flask:
    tables.set_up(Path(os.environ["DATA_DIR"]))
    api = Flask(__name__, static_folder=None)
    api.config["MAX_CONTENT_LENGTH"] = 8000
    api.register_error_handler(HTTPException, as_json)
    api.teardown_request(hang_up)
    api.add_url_rule("/health", "health", lambda: {"up": True})
    for url, view in URLS.items():
        api.add_url_rule(url, view_func=view.as_view(view.__name__))
    return api
