"""The public site of Aberwen's libraries, in English, Welsh and Polish."""

import os

from flask import Flask
from flask_wtf import CSRFProtect

from .holdings import orm, stock_shelves
from .preferences import preferences
from .reading_room import reading_room


def make_site() -> Flask:
    site = Flask(__name__)
    site.config["SECRET_KEY"] = os.environ["SECRET_KEY"]
    site.config["SQLALCHEMY_DATABASE_URI"] = f"sqlite:///{os.path.abspath(os.environ['DATA_DIR'])}/holdings.db"
    site.config["MAX_CONTENT_LENGTH"] = 10_000
    orm.init_app(site)
    CSRFProtect(site)
    site.register_blueprint(reading_room)
    site.register_blueprint(preferences)
    with site.app_context():
        stock_shelves()
    return site
