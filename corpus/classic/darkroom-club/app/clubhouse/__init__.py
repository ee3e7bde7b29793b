"""The members' site of the Thursday Darkroom Club."""

import os

from flask import Flask, Response
from flask_wtf.csrf import CSRFProtect

from . import chemistry, door, prints
from .records import ledger, open_ledger


def open_club() -> Flask:
    club = Flask(__name__)
    club.secret_key = os.environ["SECRET_KEY"]
    club.config.update(MAX_CONTENT_LENGTH=12_000_000, SESSION_COOKIE_SAMESITE="Lax")
    open_ledger()
    prints.TRAY.mkdir(exist_ok=True)
    CSRFProtect(club)
    door.keys.init_app(club)
    for room in (door.room, prints.room, chemistry.room):
        club.register_blueprint(room)

    @club.after_request
    def exact_types(response: Response) -> Response:
        response.headers["X-Content-Type-Options"] = "nosniff"
        return response

    @club.teardown_request
    def shut_ledger(_: BaseException | None) -> None:
        ledger.close()

    @club.get("/health")
    def lights_on() -> dict[str, bool]:
        return {"open": True}

    return club
