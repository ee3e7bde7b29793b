"""The members' portal of the Millbrook Singers."""

from os import environ

from flask import Flask

from choir import board, db, diary, door


def build() -> Flask:
    portal = Flask("choir")
    portal.config.from_mapping(
        SECRET_KEY=environ["SECRET_KEY"],
        SESSION_COOKIE_SAMESITE="Lax",
        MAX_CONTENT_LENGTH=32_000,
    )
    db.attach(portal, environ["DATA_DIR"])
    for part in (door, diary, board):
        portal.register_blueprint(part.bp)

    @portal.route("/health")
    def health() -> str:
        return "ok"

    return portal
