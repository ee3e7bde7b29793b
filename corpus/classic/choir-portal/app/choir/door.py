"""Signing in and out."""

import hmac
import secrets
from collections.abc import Callable
from functools import wraps

from flask import Blueprint, abort, g, redirect, render_template, request, session, url_for
from werkzeug import Response
from werkzeug.security import check_password_hash, generate_password_hash

bp = Blueprint("door", __name__)

Page = str | Response
NOBODY_HASH = generate_password_hash(secrets.token_urlsafe())


@bp.app_template_global()
def form_token() -> str:
    if "form_token" not in session:
        session["form_token"] = secrets.token_urlsafe(32)
    return str(session["form_token"])


@bp.before_app_request
def check_form_token() -> None:
    if request.method == "POST":
        sent = request.form.get("csrf_token", "")
        if not hmac.compare_digest(sent.encode(), form_token().encode()):
            abort(400, "This form has expired. Please reload the page.")


@bp.before_app_request
def find_singer() -> None:
    g.singer = g.db.execute(
        "SELECT id, handle FROM singers JOIN sittings ON singer_id = id WHERE token = ? AND ends_at > datetime('now')",
        [session.get("sitting")],
    ).fetchone()


def members_only(view: Callable[..., Page]) -> Callable[..., Page]:
    @wraps(view)
    def wrapper(**arguments: object) -> Page:
        if g.singer is None:
            return redirect(url_for("door.sign_in", next=request.path if request.method == "GET" else None))
        return view(**arguments)

    return wrapper


@bp.route("/signin", methods=["GET", "POST"])
def sign_in() -> Page:
    destination = request.values.get("next", "")
    if request.method == "POST":
        handle = request.form.get("handle", "").strip().lower()
        singer = g.db.execute("SELECT * FROM singers WHERE handle = ?", [handle]).fetchone()
        stored = singer["password_hash"] if singer else NOBODY_HASH
        if check_password_hash(stored, request.form.get("password", "")) and singer:
            session.clear()
            session["sitting"] = secrets.token_urlsafe(32)
            g.db.execute("INSERT INTO sittings (token, singer_id) VALUES (?, ?)", [session["sitting"], singer["id"]])
            return redirect(destination or url_for("diary.term"))
    return render_template("signin.html", destination=destination, refused=request.method == "POST")


@bp.route("/signout", methods=["POST"])
@members_only
def sign_out() -> Page:
    g.db.execute("DELETE FROM sittings WHERE token = ? OR ends_at < datetime('now')", [session["sitting"]])
    session.clear()
    return redirect(url_for("diary.welcome"))
