import json
import secrets
from datetime import date, datetime, timezone

from flask import Blueprint, abort, redirect, render_template, request, session, url_for
from werkzeug.wrappers import Response

from . import archive
from .screens import CurveScreen, TableScreen, TextScreen

coast = Blueprint("coast", __name__, template_folder="templates", static_folder="static", static_url_path="/assets")


@coast.before_request
def match_form_stamp() -> None:
    stamp = session.setdefault("csrf", secrets.token_urlsafe(24))
    if request.method == "POST" and not secrets.compare_digest(stamp.encode(), request.form.get("csrf", "").encode()):
        abort(400, "The form has expired. Load the page again.")


def station_at(code: str) -> archive.Station:
    return archive.all_stations().get(code) or abort(404)


def chosen_day() -> date:
    day = request.args.get("day", date.today(), type=date.fromisoformat)
    return day if 2020 <= day.year <= 2060 else abort(404)


@coast.get("/")
def estuary() -> str:
    return render_template("coast/estuary.html", stations=archive.all_stations(), notices=archive.notice_names())


@coast.get("/tides/<code>")
def table(code: str) -> str:
    return render_template("coast/table.html", screen=TableScreen(code, station_at(code), chosen_day()))


@coast.get("/tides/<code>/curve")
def curve(code: str) -> str:
    station, day = station_at(code), chosen_day()
    name = request.args.get("name", "").strip()[:80] or station.name
    plot = json.dumps({"station": name, "heights": station.heights(day)})
    return render_template("coast/curve.html", screen=CurveScreen(code, name, day, plot))


@coast.post("/tides/<code>/readings")
def note_reading(code: str) -> Response:
    station_at(code)
    centimetres = request.form.get("centimetres", -1, type=int)
    if not 0 <= centimetres <= 1200:
        abort(400, "The boards run from 0 to 1200 centimetres.")
    archive.add_reading(code, f"{datetime.now(timezone.utc):%d %b %H:%M}", centimetres)
    return redirect(url_for(".table", code=code))


@coast.get("/live")
def live() -> str:
    gauge = request.args.get("gauge", "")[:60]
    level = archive.measured_level(gauge)
    text = "No level has come in." if level is None else f"The water stands at {level:.2f} m."
    return render_template("coast/text.html", screen=TextScreen(f"Gauge {gauge}", text))


@coast.get("/notice")
def notice() -> str:
    found = archive.read_notice(request.args.get("about", "")[:60]) or abort(404)
    return render_template("coast/text.html", screen=TextScreen(found["heading"], found["text"]))
