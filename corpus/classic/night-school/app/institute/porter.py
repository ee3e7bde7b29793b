"""Who may come in, and how far."""

import re

from flask import Blueprint, abort, flash, redirect, render_template, request, session, url_for
from flask_login import LoginManager, current_user, login_user, logout_user
from werkzeug import Response
from werkzeug.security import check_password_hash

from .rolls import Person

FOYER = {"porter.door", "porter.lights_on", "students.prospectus"}

section = Blueprint("porter", __name__)
logins = LoginManager()


@logins.user_loader
def recognise(number: str) -> Person | None:
    return Person.get_or_none(Person.id == int(number))


@section.before_app_request
def check_pass() -> Response | None:
    if request.endpoint is None or request.endpoint in FOYER:
        return None
    if not current_user.is_authenticated:
        return redirect(url_for("porter.door", onward=request.path))
    if request.path.startswith("/tutor/") and not current_user.is_tutor:
        abort(403)
    return None


@section.get("/health")
def lights_on() -> dict[str, str]:
    return {"lights": "on"}


def send_onward() -> Response:
    onward = request.args.get("onward", "")
    return redirect(onward if re.fullmatch(r"(/[a-z0-9-]+){1,4}", onward) else url_for("students.my_classes"))


@section.route("/door", methods=("GET", "POST"))
def door() -> Response | str:
    if request.method == "POST":
        person = Person.get_or_none(Person.handle == request.form.get("handle", "").strip().lower())
        compared = person or Person.select().first()
        if check_password_hash(compared.digest, request.form.get("passphrase", "")) and person:
            session.clear()
            login_user(person)
        else:
            flash("That handle and passphrase do not go together.")
    return send_onward() if current_user.is_authenticated else render_template("front/door.html")


@section.post("/leave")
def leave() -> Response:
    logout_user()
    return redirect(url_for("students.prospectus"))
