from datetime import date

from flask import Blueprint, abort, render_template, request

from . import gazetteer

tour = Blueprint("tour", __name__)

KINDS = ("history", "outdoors", "food")
WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")


@tour.get("/")
def welcome() -> str:
    return render_template("welcome.html", kinds=KINDS, sights=gazetteer.sights(request.args.get("kind", "")))


@tour.get("/sights/<slug>")
def sight(slug: str) -> str:
    return render_template("sight.html", sight=gazetteer.sight(slug) or abort(404))


@tour.get("/whats-on")
def whats_on() -> str:
    day = request.args.get("day", WEEKDAYS[date.today().weekday()])
    if day not in WEEKDAYS:
        abort(404)
    happenings = gazetteer.happenings(WEEKDAYS.index(day))
    return render_template("whats_on.html", weekdays=WEEKDAYS, day=day, happenings=happenings)
