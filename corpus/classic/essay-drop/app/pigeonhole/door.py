from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_login import LoginManager, UserMixin, login_user, logout_user
from werkzeug.security import check_password_hash

from . import ledger

routes = Blueprint("door", __name__)
porter = LoginManager()
porter.login_view = "door.enter"
porter.login_message = None


class Student(UserMixin):
    def __init__(self, candidate: str) -> None:
        self.id = candidate


@porter.user_loader
def recognise(candidate: str) -> Student | None:
    return Student(candidate) if ledger.student(candidate) else None


@routes.get("/health")
def ready() -> ResponseReturnValue:
    return {"ready": True}


@routes.route("/enter", methods=["GET", "POST"])
def enter() -> ResponseReturnValue:
    if request.method != "POST":
        return render_template("enter.html")
    student = ledger.student(request.form["candidate"].strip().lower())
    if student is None or not check_password_hash(student["passphrase_hash"], request.form["passphrase"]):
        return render_template("enter.html", mistaken=True), 401
    login_user(Student(student["candidate"]))
    return redirect(url_for("desk.questions"))


@routes.post("/leave")
def leave() -> ResponseReturnValue:
    logout_user()
    return redirect(url_for(".enter"))
