"""Evening classes at the Mechanics' Institute."""

from os import environ
from pathlib import Path

from flask import Flask
from flask_wtf import CSRFProtect

from . import porter, rolls, students, tutors


def open_doors() -> Flask:
    school = Flask(__name__, static_folder=None)
    school.secret_key = environ["SECRET_KEY"]
    school.config.update({"SESSION_COOKIE_SAMESITE": "Lax", "MAX_CONTENT_LENGTH": 20_000})
    school.jinja_env.globals["EVENINGS"] = rolls.EVENINGS
    rolls.start_term(Path(environ["DATA_DIR"]) / "rolls.db")
    school.teardown_request(rolls.put_back)
    porter.logins.init_app(school)
    CSRFProtect(school)
    for section in (porter.section, students.section, tutors.section):
        school.register_blueprint(section)
    return school
