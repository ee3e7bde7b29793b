from flask import Blueprint, abort, render_template, request, url_for
from markupsafe import Markup, escape

from . import headoffice
from .tills import TillGateway, TillOffline

front = Blueprint("front", __name__)
gateway = TillGateway(patience=2.5)


@front.app_template_filter()
def sterling(pence: int) -> str:
    return f"£{pence / 100:.2f}"


@front.app_template_global()
def word_chip(word: str, words: list[str]) -> Markup:
    without = url_for("front.browse", q=" ".join(other for other in words if other != word))
    return Markup(f'<a href="{escape(without)}" title="Leave this word out"><kbd>{escape(word)}</kbd> &times;</a>')


@front.errorhandler(TillOffline)
def till_offline(error: TillOffline) -> tuple[str, int]:
    return render_template("offline.html", title="Sorry"), 503


@front.route("/health")
def running() -> tuple[str, dict[str, str]]:
    return "open\n", {"Content-Type": "text/plain"}


@front.route("/")
def welcome() -> str:
    return render_template("range.html", title="Most looked for", parts=headoffice.parts_named([])[:3])


@front.route("/parts")
def browse() -> str:
    words = request.args.get("q", "")[:100].split()[:6]
    return render_template("range.html", title="Our range", parts=headoffice.parts_named(words), words=words)


@front.route("/parts/<sku>")
def availability(sku: str) -> str:
    part = headoffice.view_part(sku) or abort(404)
    counts: dict[str, int | None] = {}
    for shop in headoffice.all_branches():
        try:
            counts[shop.code] = gateway.shelf(shop.code).counts.get(part.sku, 0)
        except TillOffline:
            counts[shop.code] = None
    return render_template("part.html", title=part.name, part=part, counts=counts)


@front.route("/branches")
def shops() -> str:
    return render_template("shops.html", title="Our shops", shops=headoffice.all_branches())


@front.route("/branches/<branch>")
def opening_hours(branch: str) -> str:
    shop = headoffice.branch_coded(branch) or abort(404)
    return render_template("hours.html", title=f"Visit us: {shop.code}", shop=shop, week=gateway.hours(branch))


@front.route("/branches/<branch>/stock")
def shelves(branch: str) -> str:
    report = gateway.shelf(branch)
    held = [part for part in headoffice.parts_named([]) if report.counts.get(part.sku)]
    return render_template("shelves.html", title=f"In stock: {branch}", report=report, parts=held)
