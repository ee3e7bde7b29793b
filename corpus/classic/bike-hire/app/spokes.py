"""Saltby Spokes: where the town's hire bikes are, what they cost and how they are used."""

import hmac
import math
import os
import secrets

from flask import Flask, Response, abort, redirect, render_template, request, session, url_for
from werkzeug import Response as Reply

import outlook
import sheets

FLEET = range(101, 221)
PROBLEMS = ("brakes", "chain", "lights", "saddle", "tyre")
UNLOCK_PENCE, HALF_HOUR_PENCE, DAY_PENCE = 100, 80, 900

app = Flask(__name__)
app.secret_key = os.environ["SECRET_KEY"]
app.config["MAX_CONTENT_LENGTH"] = 2048
app.config["SESSION_COOKIE_SAMESITE"] = "Strict"
sheets.lay_out()


@app.template_global()
def form_stamp() -> str:
    return session.setdefault("stamp", secrets.token_urlsafe(24))


@app.before_request
def check_stamp() -> None:
    if request.method == "POST" and not hmac.compare_digest(
        request.form.get("stamp", "").encode(), form_stamp().encode()
    ):
        abort(400, "This form has expired. Please load the page again.")


@app.route("/")
def welcome() -> str:
    stations = sheets.stations().values()
    return render_template(
        "welcome.html",
        bikes=sum(station.bikes for station in stations),
        districts=sorted({station.district for station in stations}),
    )


@app.route("/stations")
def finder() -> str:
    near = request.args.get("near", "").strip()[:100]
    least = 1 if "stocked" in request.args else 0
    found = [
        station
        for station in sheets.stations().values()
        if near.casefold() in f"{station.name} {station.district}".casefold() and station.bikes >= least
    ]
    return render_template("finder.html", near=near, stocked=bool(least), found=found)


@app.route("/stations/<code>")
def dock(code: str) -> str:
    station = sheets.stations().get(code) or abort(404)
    return render_template(
        "dock.html", station=station, repairs=sheets.repairs_at(code), fleet=FLEET, problems=PROBLEMS
    )


@app.route("/stations/<code>/repairs", methods=["POST"])
def call_mechanic(code: str) -> Reply:
    station = sheets.stations().get(code) or abort(404)
    bike, problem = request.form.get("bike", 0, type=int), request.form.get("problem", "")
    if bike not in FLEET or problem not in PROBLEMS:
        abort(400, "Give the number on the mudguard and choose a problem.")
    sheets.note_repair(bike, station, problem)
    return redirect(url_for("dock", code=station.code), 303)


@app.route("/weather")
def weather() -> str:
    district = request.args.get("district", "centre")
    return render_template("weather.html", district=district, summary=outlook.forecast(district) or abort(404))


@app.route("/fares")
def fares() -> str:
    minutes = min(max(request.args.get("minutes", 30, type=int), 1), 24 * 60)
    pence = min(UNLOCK_PENCE + HALF_HOUR_PENCE * math.ceil(minutes / 30), DAY_PENCE)
    return render_template("fares.html", minutes=minutes, pence=pence)


@app.route("/usage")
def usage() -> str:
    counts = {month: sheets.departures(month) for month in sheets.months()}
    return render_template("usage.html", counts=counts, stations=sheets.stations())


@app.route("/usage/sheet")
def open_data() -> Response:
    sheet = sheets.month_sheet(request.args.get("month", "")) or abort(404)
    return Response(sheet, mimetype="text/csv", headers={"Content-Disposition": "attachment; filename=hires.csv"})


@app.route("/health")
def running() -> tuple[str, int]:
    return ("running", 200) if sheets.HOME.is_dir() else ("no records", 503)
