"""Vouchers are reserved here and paid for at the turnstile. Whoever holds the serial holds the voucher."""

import secrets

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask_wtf import FlaskForm
from werkzeug import Response
from wtforms import SelectField, StringField, TextAreaField
from wtforms.validators import DataRequired, Length

from . import promotions
from .ledger import Treat, Voucher, books
from .offers import Design

desk = Blueprint("vouchers", __name__)


class Reservation(FlaskForm):
    recipient = StringField("Who is it for?", [DataRequired(), Length(max=60)])
    greeting = TextAreaField("Your greeting", [Length(max=300)], default="")
    design = SelectField("Picture", choices=[design.value for design in Design])
    promotion = StringField("Promotion code", [Length(max=30)], default="")


@desk.route("/treats/<slug>", methods=["GET", "POST"])
def reserve(slug: str) -> Response | str:
    treat = Treat.get_or_none(Treat.slug == slug) or abort(404)
    form = Reservation()
    if form.validate_on_submit():
        with books.atomic("IMMEDIATE"):
            promotion = promotions.applicable(form.promotion.data or "")
            if promotion or not form.promotion.data:
                voucher = Voucher.create(
                    serial=secrets.token_hex(12),
                    treat=treat,
                    promotion=promotion,
                    recipient=form.recipient.data,
                    greeting=form.greeting.data or "",
                    design=form.design.data,
                    pence_due=treat.pence * (100 - (promotion.percent_off if promotion else 0)) // 100,
                )
                return redirect(url_for(".card", serial=voucher.serial), 303)
        form.promotion.errors.append("That code cannot be used today.")
    return render_template("reserve.html", treat=treat, form=form)


@desk.route("/vouchers/<serial>")
def card(serial: str) -> tuple[str, dict[str, str]]:
    voucher = Voucher.get_or_none(Voucher.serial == serial) or abort(404)
    return render_template("card.html", voucher=voucher), {"Cache-Control": "no-store"}


@desk.route("/reprint")
def reprint() -> Response | str:
    serial = "".join(request.args.get("serial", "").lower().split())
    if voucher := Voucher.get_or_none(Voucher.serial == serial):
        return redirect(url_for(".card", serial=voucher.serial))
    return render_template("reprint.html", missed=bool(serial))
