from collections.abc import Sequence
from datetime import date

from flask import Blueprint, current_app, redirect, render_template, request, session, url_for
from sqlalchemy import ColumnElement, select, text, true
from werkzeug import Response
from werkzeug.exceptions import HTTPException

from .schema import Coupon, Shop, db

browse = Blueprint("browse", __name__)


def live_coupons(condition: ColumnElement[bool]) -> Sequence[Coupon]:
    live = select(Coupon).where(Coupon.last_day >= date.today(), condition)
    return db.session.scalars(live.order_by(Coupon.worked.desc(), Coupon.last_day)).all()


def back_to(path: str) -> Response:
    try:
        endpoint, values = current_app.url_map.bind("").match(path, "GET")
        path = url_for(endpoint, **values)
    except HTTPException:
        path = url_for(".latest")
    return redirect(path, 303)


@browse.get("/")
def latest() -> str:
    return render_template("coupons.html", caption="Today's codes", coupons=live_coupons(true()))


@browse.get("/find")
def find() -> str:
    words = request.args.get("for", "")[:60]
    coupons = live_coupons(Coupon.offer.icontains(words, autoescape=True))
    return render_template("coupons.html", caption=f"Codes for {words}", coupons=coupons)


@browse.get("/last-chance")
def last_chance() -> str:
    days = request.args.get("days", "7")
    if not (days.isascii() and days.isdigit() and len(days) <= 3):
        days = "7"
    ending = text(
        f"SELECT code, offer, last_day FROM coupons WHERE last_day BETWEEN :today AND date(:today, '+{days} days')"
    )
    rows = db.session.execute(ending, {"today": date.today().isoformat()}).all()
    return render_template("ending.html", caption=f"Ending within {days} days", rows=rows)


@browse.get("/shops")
def shops() -> str:
    ranked = db.session.scalars(select(Shop).order_by(Shop.visitors_sent.desc(), Shop.name))
    return render_template("shops.html", caption="Shops", shops=ranked)


@browse.get("/shops/<slug>")
def shop(slug: str) -> str:
    name = db.get_or_404(Shop, slug).name
    return render_template("coupons.html", caption=name, coupons=live_coupons(Coupon.shop_slug == slug))


@browse.post("/coupons/<code>/worked")
def vouch(code: str) -> Response:
    coupon = db.get_or_404(Coupon, code)
    vouched = session.get("vouched", [])
    if coupon.code not in vouched:
        session["vouched"] = [*vouched[-49:], coupon.code]
        coupon.worked = Coupon.worked + 1
        db.session.commit()
    return back_to(request.form.get("page", "/"))


@browse.get("/health")
def stocked() -> dict[str, int]:
    return {"shops": db.session.query(Shop).count()}
