"""The open competition for the river regatta's new logo."""

import os
from pathlib import Path

from flask import Flask

from gallery import gallery
from ledger import Ledger


def launch() -> Flask:
    site = Flask(__name__)
    site.secret_key = os.environ["SECRET_KEY"]
    site.config["MAX_CONTENT_LENGTH"] = 256 * 1024
    site.config["SESSION_COOKIE_SAMESITE"] = "Strict"
    site.extensions["ledger"] = Ledger(Path(os.environ["DATA_DIR"]).resolve())
    site.add_url_rule("/health", "health", lambda: "afloat")
    site.register_blueprint(gallery)
    return site
