import urllib3
from flask import Blueprint, render_template, request
from sqlalchemy.exc import IntegrityError

from earshot import outbound, rss
from earshot.orm import work

intake = Blueprint("intake", __name__, url_prefix="/import")
FEED_BYTES = 2_000_000


def download(address: str) -> bytes:
    document, _ = outbound.Caller().fetch(address, FEED_BYTES)
    return document


@intake.get("")
def ask() -> str:
    return render_template("import.html")


@intake.post("")
def take_in() -> tuple[str, int]:
    address = request.form.get("address", "").strip()
    if len(address) > 500 or not address.startswith(rss.WEB):
        return render_template("import.html", trouble="Give the feed's web address, from http onwards."), 400
    try:
        document = download(address)
    except (urllib3.exceptions.HTTPError, OSError, ValueError):
        return render_template("import.html", trouble="We could not reach that feed."), 422
    show = rss.show_from(document)
    if show is None:
        opening = document[:300].decode(errors="replace")
        return render_template("import.html", trouble="That is not an RSS feed. It begins:", opening=opening), 422
    show.feed = address
    work.add(show)
    try:
        work.commit()
    except IntegrityError:
        work.rollback()
        return render_template("import.html", trouble=f"{show.title} is on the shelf already."), 409
    return render_template("import.html", added=show), 201
