"""The job centre's public board for the towns of the Sallow valley."""

import os

from flask import Flask
from flask_wtf.csrf import CSRFProtect
from sqlalchemy import select

from . import applying, browsing, pay
from .tables import import_vacancies, orm

board = Flask("valleyjobs")
board.secret_key = os.environ["SECRET_KEY"]
board.config["SQLALCHEMY_DATABASE_URI"] = f"sqlite:///{os.environ['DATA_DIR']}/board.sqlite3"
board.config["MAX_CONTENT_LENGTH"] = 40_000
board.config["SESSION_COOKIE_SAMESITE"] = "Lax"

orm.init_app(board)
CSRFProtect(board)
for section in (browsing, applying, pay):
    board.register_blueprint(section.routes)

with board.app_context():
    orm.create_all()
    import_vacancies()


@board.get("/health")
def database_answers() -> dict[str, bool]:
    return {"database": orm.session.scalar(select(1)) == 1}
