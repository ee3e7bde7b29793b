from typing import Any

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_login import LoginManager, UserMixin, login_user, logout_user
from sqlalchemy import Row
from werkzeug.security import check_password_hash

from . import rolls

bp = Blueprint("editors", __name__)
logins = LoginManager()
logins.login_view = "editors.arrive"


class Editor(UserMixin):
    def __init__(self, club: Row[Any]) -> None:
        self.id = club.id
        self.club = club


@logins.user_loader
def returning_editor(club_id: str) -> Editor | None:
    club = rolls.find_club(rolls.club.c.id == int(club_id))
    return Editor(club) if club else None


@bp.route("/new", methods=["GET", "POST"])
def arrive() -> ResponseReturnValue:
    if request.method == "POST":
        club = rolls.find_club(rolls.club.c.editor == request.form["editor"].strip().lower())
        if club and check_password_hash(club.password_hash, request.form["password"]):
            login_user(Editor(club))
            return redirect(url_for("desk.overview"))
        flash("No editor has that address and password.")
    return render_template("door.html")


@bp.post("/end")
def depart() -> ResponseReturnValue:
    logout_user()
    return redirect(url_for("front_door"))
