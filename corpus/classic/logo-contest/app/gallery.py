from flask import Blueprint, Response, abort, current_app, render_template, request, send_file
from flask_wtf import FlaskForm
from flask_wtf.file import FileField, FileRequired
from wtforms import StringField
from wtforms.validators import DataRequired, Length

import vector
from ledger import WALL_SIZE, Ledger

gallery = Blueprint("gallery", __name__)

SOURCES = "default-src 'none'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; form-action 'self'"
SURFACES = {"pennant": "On the club pennant", "jersey": "On a crew jersey", "medal": "On the winners' medal"}


class EntryForm(FlaskForm):
    title = StringField("Title of the design", [DataRequired(), Length(max=60)])
    designer = StringField("Name to show", [DataRequired(), Length(max=40)])
    drawing = FileField("Drawing (SVG, up to 250 kB)", [FileRequired()])


class WithdrawalForm(FlaskForm):
    receipt = StringField("Receipt code", [DataRequired(), Length(max=64)])


def ledger() -> Ledger:
    return current_app.extensions["ledger"]


def still_image(drawing: bytes) -> bytes:
    if b"<script" in drawing.lower():
        raise ValueError("The logo will be printed and embroidered, so it must be a still image.")
    return drawing


@gallery.after_app_request
def house_headers(response: Response) -> Response:
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["X-Frame-Options"] = "DENY"
    if response.mimetype == "text/html":
        response.headers["Content-Security-Policy"] = SOURCES
    return response


@gallery.get("/")
def wall() -> str:
    entries = ledger().wall(request.args.get("after", "0"))
    return render_template("wall.html", entries=entries, more=len(entries) == WALL_SIZE)


@gallery.get("/rules")
def rules() -> str:
    return render_template("rules.html")


@gallery.route("/enter", methods=["GET", "POST"])
def enter() -> tuple[str, int]:
    form = EntryForm()
    if form.validate_on_submit():
        try:
            drawing = still_image(form.drawing.data.read())
            caption = vector.description(drawing)
        except ValueError as reason:
            form.drawing.errors.append(str(reason))
        else:
            number, receipt = ledger().enrol(form.title.data, form.designer.data, caption)
            ledger().file_of(number).write_bytes(drawing)
            return render_template("receipt.html", number=number, receipt=receipt), 201
    return render_template("ask.html", action="Enter a design", form=form), 400 if form.errors else 200


@gallery.get("/entries/<int(max=999999):number>")
def exhibit(number: int) -> str:
    return render_template("exhibit.html", entry=ledger().find(number) or abort(404), surfaces=SURFACES)


@gallery.get("/entries/<int(max=999999):number>/logo.svg")
def artwork(number: int) -> Response:
    entry = ledger().find(number) or abort(404)
    return send_file(ledger().file_of(entry.number), mimetype="image/svg+xml", max_age=300)


@gallery.route("/withdraw", methods=["GET", "POST"])
def withdraw() -> tuple[str, int]:
    form = WithdrawalForm()
    if form.validate_on_submit():
        if ledger().strike_out(form.receipt.data.strip()):
            return render_template("receipt.html"), 200
        form.receipt.errors.append("No entry has that receipt code.")
    return render_template("ask.html", action="Withdraw a design", form=form), 400 if form.errors else 200
