from flask import Blueprint, redirect, render_template, url_for
from flask.typing import ResponseValue
from flask_login import LoginManager, login_user, logout_user
from werkzeug.security import check_password_hash

from .forms import DoorForm
from .tables import Member

routes = Blueprint("door", __name__)
members = LoginManager()
members.login_view = "door.enter"
members.user_loader(lambda number: Member.get_or_none(Member.id == number))


@routes.route("/door", methods=("GET", "POST"))
def enter() -> ResponseValue:
    form = DoorForm()
    if form.validate_on_submit():
        member = Member.get_or_none(Member.handle == form.handle.data)
        if member and check_password_hash(member.digest, form.passphrase.data):
            login_user(member)
            return redirect(url_for("kilnbook.book"))
        form.form_errors.append("That handle and passphrase do not go together.")
    return render_template("sheet.html", heading="Members' door", form=form)


@routes.post("/leave")
def leave() -> ResponseValue:
    logout_user()
    return redirect(url_for(".enter"))
