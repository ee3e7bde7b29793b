"""Where a maker signs in and keeps their own entry."""

from flask import Blueprint, abort, redirect, render_template, request, session, url_for
from werkzeug.security import check_password_hash
from werkzeug.wrappers import Response

import register
from paperwork import EnterForm, EntryForm, PieceForm

area = Blueprint("members", __name__, url_prefix="/members")


@area.before_request
def members_only() -> Response | None:
    if "maker" in session or request.endpoint == "members.enter":
        return None
    return redirect(url_for(".enter"))


@area.route("/enter", methods=("GET", "POST"))
def enter() -> Response | str:
    form = EnterForm()
    if form.validate_on_submit():
        for known in register.run("SELECT handle, passphrase_hash FROM makers WHERE handle = ?", form.handle.data):
            if check_password_hash(known["passphrase_hash"], form.passphrase.data):
                session.clear()
                session["maker"] = known["handle"]
                return redirect(url_for(".bench"))
        form.passphrase.errors.append("That handle and passphrase do not go together.")
    return render_template("fill_in.html", form=form, purpose="Sign in")


@area.post("/leave")
def leave() -> Response:
    session.clear()
    return redirect(url_for("directory"))


@area.get("/")
def bench() -> str:
    return render_template("bench.html", pieces=register.pieces_by(session["maker"]))


@area.route("/entry", methods=("GET", "POST"))
def edit_entry() -> Response | str:
    handle = session["maker"]
    form = EntryForm(data=dict(register.entry(handle) or abort(404)))
    if form.validate_on_submit():
        register.amend(handle, form.studio.data, form.village.data, form.story.data, form.website.data)
        return redirect(url_for("maker_page", handle=handle))
    return render_template("fill_in.html", form=form, purpose="Update your entry")


@area.route("/pieces/new", methods=("GET", "POST"))
def add_piece() -> Response | str:
    form = PieceForm()
    if form.validate_on_submit():
        values = (session["maker"], form.caption.data, form.pounds.data, form.on_show.data)
        register.run("INSERT INTO pieces (maker, caption, pounds, on_show) VALUES (?, ?, ?, ?)", *values)
        return redirect(url_for(".bench"))
    return render_template("fill_in.html", form=form, purpose="Add a piece")


@area.post("/pieces/<int(max=1000000):number>/turn")
def turn_piece(number: int) -> Response:
    if all(piece["number"] != number for piece in register.pieces_by(session["maker"])):
        abort(404)
    register.run("UPDATE pieces SET on_show = NOT on_show WHERE number = ?", number)
    return redirect(url_for(".bench"))
