"""The pages of the trade counter. A quote belongs to the browser that started it."""

import os
import secrets

from flask import abort, current_app, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue as Reply

import ledger
import pricing

MOST_CUTS = 40
MOST_TYPED = 240


def own_quote() -> str:
    return str(session.setdefault("quote", secrets.token_hex(16)))


def quote_page(problem: str = "") -> str:
    cuts = ledger.cuts_on(own_quote())
    totals = pricing.totals([cut["price"] for cut in cuts])
    return render_template("quote.html", cuts=cuts, totals=totals, stock=ledger.all_timber(), problem=problem)


def health() -> Reply:
    return {"lines": len(ledger.all_timber())}


def price_list() -> Reply:
    return render_template("prices.html", stock=ledger.all_timber(), saw_charge=pricing.SAW_CHARGE)


def compare() -> Reply:
    chosen = ledger.timber_among(request.args.getlist("code")[:6])
    return render_template("compare.html", chosen=chosen, cut_price=pricing.cut_price)


def care_sheet() -> Reply:
    folder = os.path.join(current_app.root_path, "sheets")
    name = request.args.get("sheet", "storage.txt")
    if name not in os.listdir(folder):
        abort(404)
    with open(os.path.join(folder, name), encoding="utf-8") as sheet:
        heading, *paragraphs = sheet.read().splitlines()
    return render_template("care.html", heading=heading, paragraphs=paragraphs)


def show_quote() -> Reply:
    return quote_page()


def add_cut() -> Reply:
    timber = ledger.timber_by_code(request.form["code"]) or abort(400)
    typed = request.form["length"].strip()
    if len(typed) > MOST_TYPED or len(ledger.cuts_on(own_quote())) >= MOST_CUTS:
        return quote_page("That is more than this form takes. Please bring your list to the yard."), 422
    try:
        pieces = pricing.piece_count(request.form["pieces"])
        length = pricing.millimetres(typed, timber["longest"])
    except pricing.CannotQuote as refusal:
        return quote_page(str(refusal)), 422
    price = pricing.cut_price(timber["per_metre"], length, pieces)
    ledger.record_cut(own_quote(), timber["code"], typed, length, pieces, price)
    return redirect(url_for("show_quote"), 303)


def remove_cut(cut_id: int) -> Reply:
    ledger.strike_cut(own_quote(), cut_id)
    return redirect(url_for("show_quote"), 303)
