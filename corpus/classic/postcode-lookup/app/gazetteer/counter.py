"""The pages that residents use."""

from flask import Blueprint, abort, make_response, render_template, request
from flask.typing import ResponseReturnValue

from . import index

desk = Blueprint("desk", __name__)


@desk.get("/")
def front() -> ResponseReturnValue:
    words = request.args.get("find", "")[:100]
    return render_template("front.html", words=words, places=[p for p in index.everywhere() if p.mentions(words)])


@desk.get("/developers")
def developers() -> ResponseReturnValue:
    return render_template("developers.html")


@desk.get("/postcode/<postcode>")
def card(postcode: str) -> ResponseReturnValue:
    place = index.find(postcode) or abort(404)
    return render_template("card.html", place=place, neighbours=index.nearest(place, 3))


@desk.get("/postcode/<postcode>/label")
def label(postcode: str) -> ResponseReturnValue:
    place = index.find(postcode) or abort(404)
    addressee = request.args.get("to", "The Occupier")[:80]
    house = request.args.get("house", "")[:60]
    reply = make_response(f"{addressee}\n{house} {place.street}\n{place.town.upper()}\n{place.postcode}\n")
    reply.mimetype = "text/plain"
    return reply


@desk.post("/postcode/<postcode>/correction")
def correction(postcode: str) -> ResponseReturnValue:
    place = index.find(postcode) or abort(404)
    remark = request.form.get("remark", "").strip()
    accepted = 5 <= len(remark) <= 500
    if accepted:
        index.file_correction(place, remark)
    return render_template("receipt.html", place=place, accepted=accepted), 201 if accepted else 422
