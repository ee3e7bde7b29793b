"""Meter readings and reports for the tenants of a row of workshops."""

import os

from flask import Flask
from flask_wtf import CSRFProtect

from . import lobby, meters, reports, tables


class Dials(Flask):
    def __init__(self) -> None:
        super().__init__(__name__)
        self.config["SECRET_KEY"] = os.environ["SECRET_KEY"]
        self.config["SQLALCHEMY_DATABASE_URI"] = f"sqlite:///{os.environ['DATA_DIR']}/dials.sqlite3"
        self.config["SESSION_COOKIE_SAMESITE"] = "Lax"
        self.config["MAX_CONTENT_LENGTH"] = 6000
        for extension in (tables.orm, lobby.logins, CSRFProtect()):
            extension.init_app(self)
        for module in (lobby, meters, reports):
            self.register_blueprint(module.routes)
        with self.app_context():
            tables.take_over()


def launch() -> Flask:
    return Dials()
