import os
from dataclasses import asdict
from pathlib import Path
from typing import Any

from flask import Flask, abort, request, url_for
from werkzeug.exceptions import HTTPException

from .domain import Station, Unanswerable
from .figures import DAILY_GUIDELINES, Figures, vocabulary
from .warehouse import Warehouse

Document = dict[str, Any]

LEAFLETS = Path(__file__).with_name("advice")
LANGUAGES = ["en", "fr", "pl"]

service = Flask(__name__, static_folder=None)
service.config["MAX_CONTENT_LENGTH"] = 4096
figures = Figures(Warehouse(Path(os.environ["DATA_DIR"]).resolve() / "air.sqlite"))
figures.warehouse.refresh()


@service.errorhandler(HTTPException)
def problem(error: HTTPException) -> tuple[Document, int]:
    return {"title": error.name, "detail": error.description}, error.code or 400


@service.errorhandler(Unanswerable)
def unanswerable(error: Unanswerable) -> tuple[Document, int]:
    return {"title": "Unanswerable question", "detail": str(error), **vocabulary()}, 422


@service.errorhandler(RecursionError)
def too_deep(error: RecursionError) -> tuple[Document, int]:
    return {"title": "Bad Request", "detail": "The document is nested too deeply."}, 400


def described(station: Station) -> Document:
    return {**asdict(station), "href": url_for("station_now", code=station.code)}


@service.get("/health")
def heartbeat() -> Document:
    return {"stations": len(figures.directory())}


@service.get("/")
def contents() -> Document:
    example = {"pollutant": "no2", "filters": {"setting": "roadside", "day >=": "2025-03-04"}}
    return {
        "title": "Borough Air Watch open data",
        "unit": "micrograms per cubic metre",
        "stations": {"href": url_for("station_list")},
        "exceedances": {"href": url_for("exceedance_list")},
        "advice": {"href": url_for("health_advice"), "languages": LANGUAGES},
        "statistics": {"href": url_for("statistics"), "method": "POST", "example": example, **vocabulary()},
    }


@service.get("/v1/stations")
def station_list() -> Document:
    return {"stations": [described(station) for station in figures.directory().values()]}


@service.get("/v1/stations/<code>")
def station_now(code: str) -> Document:
    station = figures.directory().get(code) or abort(404)
    trends = {name: url_for("station_trend", code=code, pollutant=name) for name in DAILY_GUIDELINES}
    return {**described(station), "latest": figures.warehouse.latest(code), "daily": trends}


@service.get("/v1/stations/<code>/daily")
def station_trend(code: str) -> Document:
    station = figures.directory().get(code) or abort(404)
    return {"station": described(station), "means": figures.trend(station, request.args.get("pollutant", "no2"))}


@service.get("/v1/exceedances")
def exceedance_list() -> Document:
    return {"exceedances": figures.exceedances()}


@service.post("/v1/statistics")
def statistics() -> Document:
    body = request.get_json()
    if not isinstance(body, dict):
        raise Unanswerable("Send an object with a pollutant and its filters.")
    return {"results": figures.summarise(body.get("pollutant"), body.get("filters", {}))}


@service.get("/v1/advice")
def health_advice() -> tuple[Document, dict[str, str]]:
    language = request.accept_languages.best_match(LANGUAGES, "en")
    with open(os.path.join(LEAFLETS, f"{language}.txt"), encoding="utf-8") as leaflet:
        return {"language": language, "advice": leaflet.read().splitlines()}, {"Vary": "Accept-Language"}
