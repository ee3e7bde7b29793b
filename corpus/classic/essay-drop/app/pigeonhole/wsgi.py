from os import environ

from flask import Flask
from flask_wtf import CSRFProtect

from . import desk, door, ledger


def assemble() -> Flask:
    flask = Flask("pigeonhole")
    flask.config.from_mapping(
        SECRET_KEY=environ["SECRET_KEY"], SESSION_COOKIE_SAMESITE="Lax", MAX_CONTENT_LENGTH=4 * 2**20
    )
    CSRFProtect().init_app(flask)
    door.porter.init_app(flask)
    for blueprint in (door.routes, desk.routes):
        flask.register_blueprint(blueprint)
    ledger.begin_term()
    return flask
