"""Kettle Lane Teas: order loose leaf online, then collect and pay at the counter."""

import os
from datetime import timedelta

from flask import Flask, abort, redirect, render_template, request, url_for
from flask_wtf import CSRFProtect
from werkzeug import Response

import ledger
from basket import MOST_POUCHES, Basket

ONWARD = {"teas": "/", "basket": "/basket"}

shop = Flask(__name__)
shop.secret_key = os.environ["SECRET_KEY"]
shop.config["MAX_CONTENT_LENGTH"] = 8192
shop.config["SESSION_COOKIE_SAMESITE"] = "Lax"
shop.jinja_env.globals["most_pouches"] = MOST_POUCHES
CSRFProtect(shop)
ledger.install()


@shop.template_filter()
def pounds(pence: int) -> str:
    return f"£{pence // 100}.{pence % 100:02}"


def carry_on() -> Response:
    choice = request.form.get("then", "basket")
    return redirect(ONWARD.get(choice, "/basket"), 303)


@shop.route("/")
def show_teas() -> str:
    return render_template("teas.html", teas=ledger.price_list())


@shop.route("/teas/<code>")
def show_tea(code: str) -> str:
    tea = ledger.find_tea(code)
    if tea is None:
        abort(404)
    return render_template("tea.html", tea=tea)


@shop.route("/compare")
def compare_teas() -> str:
    return render_template("compare.html", teas=ledger.selection(request.args.getlist("tea")[:12]))


@shop.route("/basket")
def show_basket() -> str:
    basket = Basket.from_cookie(request.cookies.get("basket", ""))
    return render_template("basket.html", lines=basket.priced(ledger.price_list()))


@shop.route("/basket", methods=["POST"])
def change_basket() -> Response:
    tea = ledger.find_tea(request.form.get("tea", ""))
    count = request.form.get("pouches", type=int)
    if tea is None or count is None:
        abort(400, "Choose a tea and a number of pouches.")
    basket = Basket.from_cookie(request.cookies.get("basket", ""))
    basket.put(tea.code, count)
    response = carry_on()
    response.set_cookie(
        "basket", basket.to_cookie(), timedelta(days=14), httponly=True, samesite="Lax", secure=request.is_secure
    )
    return response


@shop.route("/orders", methods=["POST"])
def place_order() -> Response:
    collector = request.form.get("collector", "").strip()
    if not 0 < len(collector) <= 40:
        abort(400, "Tell us what to write on the bag, in 40 letters or fewer.")
    lines = Basket.from_cookie(request.cookies.get("basket", "")).priced(ledger.price_list())
    if not lines:
        return redirect(url_for("show_basket"), 303)
    response = redirect(url_for("show_order", reference=ledger.enter_order(collector, lines)), 303)
    response.delete_cookie("basket")
    return response


@shop.route("/orders/<reference>")
def show_order(reference: str) -> str:
    order = ledger.find_order(reference)
    if order is None:
        abort(404)
    return render_template("order.html", order=order)


@shop.route("/health")
def health() -> str:
    return "open"
