import os

from flask import Flask
from flask_wtf import CSRFProtect

from . import alerts, door, events, kilnbook, tables, webhooks


def open_studio() -> Flask:
    studio = Flask("studio")
    studio.secret_key = os.environ["SECRET_KEY"]
    studio.config.from_mapping(MAX_CONTENT_LENGTH=32_000, SESSION_COOKIE_SAMESITE="Lax")
    CSRFProtect().init_app(studio)
    door.members.init_app(studio)
    tables.set_up(os.path.join(os.environ["DATA_DIR"], "kilnbook.db"))
    studio.teardown_request(tables.release)
    for part in (door.routes, kilnbook.routes, alerts.routes):
        studio.register_blueprint(part)
    studio.add_url_rule("/health", "health", lambda: ("lit", 200))
    events.subscribe("firing.logged", webhooks.notify_members)
    return studio
