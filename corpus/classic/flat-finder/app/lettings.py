"""The public site of Latchkey Lettings."""

import os
from pathlib import Path

from flask import Flask, abort, render_template, request
from flask_wtf import FlaskForm
from werkzeug.exceptions import HTTPException
from wtforms import RadioField, TelField
from wtforms.validators import Regexp

import criteria
import feeds
from portfolio import Portfolio, ViewingBook

DATA = Path(os.environ["DATA_DIR"])
AREAS = Path(__file__).with_name("areas")

web = Flask(__name__)
web.config.from_mapping(SECRET_KEY=os.environ["SECRET_KEY"], SESSION_COOKIE_SAMESITE="Lax", MAX_CONTENT_LENGTH=4096)
portfolio = Portfolio(feeds.all_properties(DATA / "feeds"))
viewings = ViewingBook(DATA / "viewings.jsonl")


class ViewingForm(FlaskForm):
    phone = TelField("Your phone number", [Regexp(r"0[0-9 ]{9,14}\Z", message="We need a number to ring you on.")])
    time_of_day = RadioField("Best time", choices=["morning", "afternoon", "evening"], default="morning")


@web.errorhandler(HTTPException)
def apology(error: HTTPException) -> tuple[str, int]:
    return render_template("notice.html", headline=error.name, detail=error.description), error.code or 400


@web.route("/health")
def loaded() -> dict[str, int]:
    return {"towns": len(portfolio.choices("town"))}


@web.route("/")
def window() -> str:
    return render_template("window.html", towns=portfolio.choices("town"), kinds=portfolio.choices("kind"))


@web.route("/to-let")
def to_let() -> str:
    wanted = criteria.from_query(request.args)
    homes = portfolio.search(wanted)
    return render_template("homes.html", headline="To let", intro=", ".join(criteria.in_words(wanted)), homes=homes)


@web.route("/area")
def area() -> str:
    town = request.args.get("town", "")
    homes = portfolio.in_town(town)
    if not homes:
        abort(404, "We have nothing to let there at present.")
    guide = os.path.join(AREAS, town + ".txt")
    intro = ""
    if os.path.exists(guide):
        with open(guide, encoding="utf-8") as text:
            intro = text.read()
    return render_template("homes.html", headline=f"Living in {town}", intro=intro, homes=homes)


@web.route("/homes/<ref>")
def particulars(ref: str) -> str:
    home = portfolio.by_ref(ref) or abort(404)
    return render_template("particulars.html", headline=home["street"], home=home, deposit=home["rent"] * 60 // 52)


@web.route("/homes/<ref>/viewing", methods=["GET", "POST"])
def viewing(ref: str) -> str:
    home = portfolio.by_ref(ref) or abort(404)
    form = ViewingForm()
    if form.validate_on_submit():
        viewings.add(home["ref"], form.phone.data, form.time_of_day.data)
        return render_template("notice.html", headline="Thank you", detail="The branch will ring you tomorrow.")
    return render_template("viewing.html", headline=f"View {home['street']}", form=form)
