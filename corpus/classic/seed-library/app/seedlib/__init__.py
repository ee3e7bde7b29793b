"""The public catalogue of a community seed library."""

import os
from pathlib import Path

from flask import Flask
from flask_wtf.csrf import CSRFProtect

from . import catalogue, store


def create_app() -> Flask:
    app = Flask(__name__)
    app.config.update(
        SECRET_KEY=os.environ["SECRET_KEY"],
        DATABASE=Path(os.environ["DATA_DIR"]) / "seeds.db",
        SESSION_COOKIE_SAMESITE="Lax",
        MAX_CONTENT_LENGTH=16 * 1024,
    )
    CSRFProtect(app)
    app.register_blueprint(catalogue.pages)
    app.teardown_appcontext(store.close)
    with app.app_context():
        store.prepare()
    return app
