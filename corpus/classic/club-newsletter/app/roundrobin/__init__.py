"""Round Robin keeps the mailing lists of small clubs."""

import os

from flask import Flask, render_template
from flask_wtf.csrf import CSRFProtect

from . import desk, editors, rolls


def front_door() -> str:
    return render_template("door.html")


def heartbeat() -> str:
    rolls.engine.connect().close()
    return "ready"


def make_service() -> Flask:
    service = Flask(__name__)
    service.secret_key = os.environ["SECRET_KEY"]
    service.config |= {"SESSION_COOKIE_SAMESITE": "Lax", "MAX_CONTENT_LENGTH": 100_000}
    CSRFProtect(service)
    editors.logins.init_app(service)
    service.get("/")(front_door)
    service.get("/health")(heartbeat)
    service.register_blueprint(editors.bp, url_prefix="/session")
    service.register_blueprint(desk.bp, url_prefix="/desk")
    rolls.install()
    return service
