from datetime import date

from flask import Blueprint, abort, flash, redirect, render_template, request, session, url_for
from werkzeug import Response

from . import logbook

section = Blueprint("diary", __name__)


@section.get("/")
def recent() -> str:
    return render_template("diary.html", runs=logbook.latest_runs(session["runner"]), today=date.today())


@section.post("/runs")
def record() -> Response:
    day = request.form.get("day", type=date.fromisoformat)
    kilometres = request.form.get("kilometres", 0.0, type=float)
    minutes = request.form.get("minutes", 0, type=int)
    if day and day <= date.today() and 0.1 <= kilometres <= 400 and 1 <= minutes <= 6000:
        note = request.form.get("note", "")[:300]
        logbook.write_run(session["runner"], day, round(kilometres * 1000), minutes, note)
    else:
        flash("A run needs a day that has come, a distance and a time.")
    return redirect(url_for(".recent"))


@section.post("/runs/<int(max=999999999):run>/remove")
def remove(run: int) -> Response:
    if not logbook.strike_run(session["runner"], run):
        abort(404)
    return redirect(url_for(".recent"))


@section.get("/totals")
def summary() -> str:
    lines = logbook.totals(session["runner"], request.args.get("per", ""))
    return render_template("totals.html", lines=lines, spans=logbook.SPANS)
