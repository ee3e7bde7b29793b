import hmac
import secrets

from flask import Blueprint, abort, flash, redirect, render_template, request, session, url_for
from werkzeug import Response
from werkzeug.security import check_password_hash

from . import logbook

section = Blueprint("gate", __name__, url_prefix="/holders")


@section.app_template_global()
def csrf_value() -> str:
    return session.setdefault("csrf", secrets.token_hex(24))


@section.before_app_request
def match_csrf_value() -> None:
    if request.method == "POST":
        sent = request.form.get("csrf", "")
        if not hmac.compare_digest(sent.encode(), csrf_value().encode()):
            abort(400, "This form has expired. Reload the page and send it again.")


@section.get("/login")
def login_form() -> str:
    return render_template("login.html")


@section.post("/login")
def login() -> Response | tuple[str, int]:
    email = request.form.get("email", "").strip()[:254]
    password = request.form.get("password", "")
    with logbook.opened() as book:
        holder = book.execute(f"SELECT id, boat, passhash FROM holders WHERE email = '{email}'").fetchone()
    if holder is None or not check_password_hash(holder["passhash"], password):
        return render_template("login.html", email=email, turned_away=True), 401
    session.clear()
    session.permanent = True
    session["holder"] = holder["id"]
    flash(f"Welcome back, {holder['boat']}.")
    return redirect(url_for("aboard.berth"), 303)


@section.post("/logout")
def logout() -> Response:
    session.clear()
    flash("You are logged out. Fair winds.")
    return redirect(url_for("quayside.front"), 303)
