from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask_login import LoginManager, login_user, logout_user
from werkzeug import Response
from werkzeug.security import check_password_hash

from .records import Member

room = Blueprint("door", __name__)
keys = LoginManager()
keys.login_view = "door.enter"


@keys.user_loader
def member_by_number(number: str) -> Member | None:
    return Member.get_or_none(id=number)


@room.route("/door", methods=["GET", "POST"])
def enter() -> Response | str:
    if request.method == "POST":
        member = Member.get_or_none(handle=request.form.get("handle", ""))
        if member and check_password_hash(member.passphrase_hash, request.form.get("passphrase", "")):
            login_user(member)
            return redirect(url_for("prints.wall"))
        flash("That handle and passphrase do not go together.")
    return render_template("door.html")


@room.post("/leave")
def leave() -> Response:
    logout_user()
    return redirect(url_for(".enter"))
