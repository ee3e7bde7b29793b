from enum import Enum
from pathlib import Path

from flask import Blueprint, Response, abort, render_template, request

from .ledger import Treat

desk = Blueprint("offers", __name__)

ARTWORK = Path(__file__).with_name("artwork")


class Design(Enum):
    WAVES = "waves"
    SUNRISE = "sunrise"


@desk.route("/")
def window() -> str:
    return render_template("window.html", treats=Treat.select().order_by(Treat.title))


@desk.route("/ideas")
def ideas() -> str:
    budget = max(0, min(request.args.get("budget", 50, type=int), 1000))
    guests = max(1, min(request.args.get("guests", 1, type=int), 20))
    treats = Treat.raw(
        f"SELECT * FROM treat WHERE guests >= {guests} AND pence <= {budget} * 100 ORDER BY pence / guests"
    )
    return render_template("window.html", treats=list(treats))


@desk.route("/artwork")
def artwork() -> Response:
    design = request.args.get("design", "waves")
    try:
        Design(design)
    except ValueError:
        abort(404)
    with open(ARTWORK / f"{design}.svg", "rb") as drawing:
        return Response(drawing.read(), mimetype="image/svg+xml")
