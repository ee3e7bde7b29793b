import os
import re

from flask import Blueprint, abort, current_app, redirect, render_template, request, url_for
from flask_wtf import FlaskForm
from werkzeug import Response
from wtforms import DateField, IntegerField, TelField
from wtforms.validators import InputRequired, NumberRange, Regexp

from repository import FACILITIES, TimetableRepository

ADVICE_FOLDER = os.path.join(os.path.dirname(__file__), "advice")
CLOCK_TIME = re.compile(r"([01][0-9]|2[0-3]):[0-5][0-9]")

site = Blueprint("site", __name__)


class GroupEnquiry(FlaskForm):
    day = DateField("Day of travel", [InputRequired()])
    passengers = IntegerField("Passengers", [NumberRange(10, 120)])
    phone = TelField("Telephone", [Regexp(r"\+?[0-9 ]{7,18}\Z", message="Use digits and spaces.")])


def timetable() -> TimetableRepository:
    return current_app.extensions["timetable"]


@site.app_template_filter()
def pounds(pence: int) -> str:
    return f"£{pence // 100}.{pence % 100:02}"


@site.route("/")
def home() -> str:
    return render_template("home.html", ports=timetable().ports(), topics=sorted(os.listdir(ADVICE_FOLDER)))


@site.route("/ports/<code>")
def port(code: str) -> str:
    found = timetable().port(code)
    if found is None:
        abort(404)
    return render_template("port.html", port=found, sailings=timetable().departures(found["name"]))


@site.route("/sailings")
def sailings() -> str:
    name = request.args.get("name", "").strip()
    after = request.args.get("after") or "00:00"
    if len(name) > 200 or not CLOCK_TIME.fullmatch(after):
        abort(400)
    return render_template("sailings.html", name=name, after=after, sailings=timetable().find_sailings(name, after))


@site.route("/sailings/<int(max=9999):sailing_id>", methods=["GET", "POST"])
def sailing(sailing_id: int) -> str | Response:
    found = timetable().sailing(sailing_id)
    if found is None:
        abort(404)
    form = GroupEnquiry()
    if form.validate_on_submit():
        timetable().add_group_enquiry(found.id, form.day.data.isoformat(), form.passengers.data, form.phone.data)
        return redirect(url_for("site.sailing", sailing_id=found.id, sent=1), 303)
    return render_template("sailing.html", sailing=found, form=form, sent="sent" in request.args)


@site.route("/fleet")
def fleet() -> str:
    needs = request.args.getlist("needs")
    return render_template("fleet.html", vessels=timetable().vessels_with(needs), facilities=FACILITIES, needs=needs)


@site.route("/advice")
def advice() -> str:
    topic = request.args.get("topic", "weather.txt")
    if topic not in os.listdir(ADVICE_FOLDER):
        abort(404)
    with open(os.path.join(ADVICE_FOLDER, topic), encoding="utf-8") as sheet:
        heading, *paragraphs = sheet.read().split("\n\n")
    return render_template("advice.html", heading=heading, paragraphs=paragraphs)


@site.route("/health")
def health() -> str:
    return "afloat"
