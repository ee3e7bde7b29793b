import calendar

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from . import store, wording

pages = Blueprint("catalogue", __name__)


@pages.get("/health")
def health() -> ResponseReturnValue:
    return {"status": "ok"}


@pages.get("/")
def shelf() -> ResponseReturnValue:
    return render_template("list.html", heading="On the shelf", varieties=store.shelf(request.args.get("by", "name")))


@pages.get("/varieties/<int(max=100000):number>")
def variety(number: int) -> ResponseReturnValue:
    row = store.variety(number) or abort(404)
    month = calendar.month_name[row["sow_month"]]
    return render_template("variety.html", variety=row, month=month, stock=wording.stock_level(row["packets"]))


@pages.get("/sow/<int(min=1,max=12):month>")
def sowing(month: int) -> ResponseReturnValue:
    return render_template("list.html", heading=f"Sow in {calendar.month_name[month]}", varieties=store.sown_in(month))


@pages.get("/search")
def search() -> ResponseReturnValue:
    words = request.args.get("words", "").strip()[:120]
    varieties = store.matching(words)
    summary = wording.result_summary(len(varieties), words)
    return render_template("results.html", varieties=varieties, summary=summary)


@pages.get("/wishes")
def wishes() -> ResponseReturnValue:
    return render_template("wishes.html", wishes=store.wishes())


@pages.post("/wishes")
def add_wish() -> ResponseReturnValue:
    name = " ".join(request.form.get("name", "").split())
    if 3 <= len(name) <= 60:
        store.add_wish(name)
        flash("Thank you. We look at this list before each spring order.")
    else:
        flash("Give a name of 3 to 60 letters.")
    return redirect(url_for(".wishes"))
