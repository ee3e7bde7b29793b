"""Satchel keeps teachers' course packs, and unpacks them for use in lessons."""

import os

from flask import Flask
from werkzeug.exceptions import HTTPException

from .register import Register
from .resources import Resources, mount
from .staffroom import Staffroom
from .storage import PackStorage


def as_problem(error: HTTPException) -> tuple[dict[str, str | None], int]:
    return {"title": error.name, "detail": error.description}, error.code or 500


def service() -> Flask:
    home = os.environ["DATA_DIR"]
    api = Flask(__name__, static_folder=None)
    api.config["MAX_CONTENT_LENGTH"] = 5 << 20
    api.register_error_handler(HTTPException, as_problem)
    register = Register(os.path.join(home, "register.db"))
    mount(api, Resources(Staffroom(os.environ["SECRET_KEY"]), register, PackStorage(home)))
    return api
