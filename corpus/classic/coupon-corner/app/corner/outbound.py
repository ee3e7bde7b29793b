"""Counts the visitors that we send to each shop. Our newsletter links to any of a shop's pages this way."""

import re
from urllib.parse import SplitResult, parse_qsl, urlencode, urlsplit

from flask import Blueprint, abort, redirect, request
from sqlalchemy import update
from werkzeug import Response

from .schema import Shop, db

ADDRESS = re.compile(r"https://[a-z0-9-]{1,63}(\.[a-z0-9-]{1,63})+(/[!-~]*)?")

outbound = Blueprint("outbound", __name__)


def landing_page(shop: Shop, address: str) -> SplitResult:
    if len(address) <= 600 and ADDRESS.fullmatch(address):
        page = urlsplit(address)
        if page.netloc.endswith(shop.domain):
            return page
    abort(400, f"That page is not one of {shop.name}.")


def send_on(page: SplitResult) -> Response:
    query = [*parse_qsl(page.query, keep_blank_values=True), ("utm_source", "coupon-corner")]
    response = redirect(page._replace(query=urlencode(query)).geturl())
    response.cache_control.no_store = True
    return response


@outbound.get("/go/<slug>")
def go(slug: str) -> Response:
    shop = db.get_or_404(Shop, slug)
    page = landing_page(shop, request.args.get("to") or f"https://{shop.domain}/")
    db.session.execute(update(Shop).filter_by(slug=slug).values(visitors_sent=Shop.visitors_sent + 1))
    db.session.commit()
    return send_on(page)
