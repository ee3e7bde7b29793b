"""Coupon Corner lists the discount codes of independent shops."""

import os

from flask import Flask
from flask_wtf import CSRFProtect

from .browse import browse
from .outbound import outbound
from .schema import db, stock_up


def make_corner() -> Flask:
    corner = Flask(__name__)
    corner.config["SECRET_KEY"] = os.environ["SECRET_KEY"]
    corner.config["SQLALCHEMY_DATABASE_URI"] = f"sqlite:///{os.path.abspath(os.environ['DATA_DIR'])}/corner.db"
    corner.config["MAX_CONTENT_LENGTH"] = 4000
    db.init_app(corner)
    CSRFProtect(corner)
    corner.register_blueprint(browse)
    corner.register_blueprint(outbound)
    with corner.app_context():
        stock_up()
    return corner
