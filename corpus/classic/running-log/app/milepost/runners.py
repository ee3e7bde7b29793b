from flask import Blueprint, flash, redirect, render_template, request, session, url_for
from werkzeug import Response
from werkzeug.security import check_password_hash

from . import logbook

section = Blueprint("runners", __name__)


def distance(metres: float) -> str:
    return f"{metres / 1609.344:.1f} mi" if session.get("miles") else f"{metres / 1000:.1f} km"


@section.get("/enter")
def door() -> str:
    return render_template("door.html")


@section.post("/enter")
def enter() -> Response | tuple[str, int]:
    runner = logbook.runner_called(request.form["nickname"].strip().lower())
    if runner is None or not check_password_hash(runner["passphrase_hash"], request.form["passphrase"]):
        flash("That nickname and passphrase do not go together.")
        return render_template("door.html"), 401
    session.clear()
    session["runner"] = runner["id"]
    return redirect(url_for("diary.recent"))


@section.post("/leave")
def leave() -> Response:
    session.clear()
    return redirect(url_for(".door"))


@section.get("/profile")
def profile() -> str:
    return render_template("profile.html", club=logbook.club_of(session["runner"]))


@section.post("/profile")
def save_profile() -> Response:
    club = request.form["club"].strip()
    if len(club) > 120 or not club.isprintable():
        flash("A club's name is one line of up to 120 characters.")
    else:
        logbook.move_to_club(session["runner"], club)
        flash("Profile saved.")
    return redirect(url_for(".profile"))


@section.post("/units")
def switch_units() -> Response:
    session["miles"] = not session.get("miles")
    page = request.form.get("page", "")
    with_distances = [url_for(view) for view in ("diary.recent", "diary.summary", "clubs.table")]
    if page not in with_distances:
        page = with_distances[0]
    return redirect(page)
