"""Saltings Marina: notices for everyone, and a portal for those who hold a berth."""

import os
from datetime import timedelta

from flask import Flask

from . import aboard, gate, logbook, quayside


def launch() -> Flask:
    site = Flask(__name__, template_folder="pages")
    site.secret_key = os.environ["SECRET_KEY"]
    site.permanent_session_lifetime = timedelta(hours=8)
    site.config["SESSION_COOKIE_SAMESITE"] = "Strict"
    site.config["MAX_CONTENT_LENGTH"] = 8192
    logbook.lay_down()
    for section in (quayside.section, gate.section, aboard.section):
        site.register_blueprint(section)
    return site
