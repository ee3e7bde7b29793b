from flask import Flask, Response, abort, render_template, request

from . import scales, vault
from .runner import ToolFailed

application = Flask(__name__)
STATIONS = vault.open_stations()
COLUMNS = "day,direction,mean_knots,gust_knots\n"


def station_called(code: str) -> vault.Station:
    return STATIONS.get(code) or abort(404)


def within_limits(values: list[str], noun: str) -> list[str]:
    if len(values) > 24 or not all(0 < len(value) <= 100 for value in values):
        abort(400, f"Give up to 24 {noun} of up to 100 characters.")
    return values


@application.errorhandler(ToolFailed)
def not_held(error: ToolFailed) -> tuple[str, int]:
    return render_template("not_held.html"), 404


@application.get("/health")
def stations_open() -> dict[str, list[str]]:
    return {"stations": list(STATIONS)}


@application.get("/")
def network() -> str:
    return render_template("network.html", stations=STATIONS.values())


@application.get("/stations/<code>")
def station_page(code: str) -> str:
    station = station_called(code)
    return render_template("station.html", station=station, sheets=station.sheets())


@application.get("/stations/<code>/readings.csv")
def readings_file(code: str) -> Response:
    station = station_called(code)
    sheets = within_limits(request.args.getlist("sheet"), "sheets")
    disposition = {"Content-Disposition": f"attachment; filename={station.code}.csv"}
    return Response(COLUMNS + station.extract(sheets), mimetype="text/csv", headers=disposition)


@application.get("/stations/<code>/rose")
def wind_rose(code: str) -> str:
    station = station_called(code)
    return render_template("rose.html", station=station, shares=scales.rose(station.readings()))


@application.get("/gusts")
def highest_gusts() -> str:
    scale = request.args.get("scale", "knots")
    everything = [(station, reading) for station in STATIONS.values() for reading in station.readings()]
    highest = sorted(everything, key=lambda pair: -pair[1].gust)[:10]
    table = [(station, reading.day, scales.converted(reading.gust, scale)) for station, reading in highest]
    return render_template("gusts.html", table=table, scales=scales.FORMULAS, chosen=scale)


@application.get("/logbooks")
def logbooks() -> str:
    words = within_limits(request.args.get("any", "").split(), "words")
    found = vault.remarks_with(words, list(STATIONS)) if words else []
    return render_template("logbooks.html", words=words, found=found)
