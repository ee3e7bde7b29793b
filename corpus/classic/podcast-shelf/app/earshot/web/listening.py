import nh3
from flask import Blueprint, Response, abort, render_template, request
from markupsafe import Markup
from sqlalchemy import select
from urllib3.exceptions import HTTPError

from earshot import outbound, rss
from earshot.orm import Episode, Show, work

listening = Blueprint("listening", __name__)
NOTE_TAGS = {"a", "br", "em", "li", "ol", "p", "strong", "ul"}
PICTURE_TYPES = {"image/gif", "image/jpeg", "image/png", "image/webp"}
PICTURE_BYTES = 3_000_000


@listening.get("/")
def shelf() -> str:
    return render_template("shelf.html", shows=work.scalars(select(Show).order_by(Show.id.desc()).limit(200)))


@listening.get("/shelf.opml")
def subscriptions() -> Response:
    outline = render_template("shelf.xml", shows=work.scalars(select(Show).order_by(Show.title)))
    return Response(outline, mimetype="text/x-opml", headers={"Content-Disposition": "attachment"})


@listening.get("/shows/<int(max=2000000000):key>")
def programme(key: int) -> str:
    show = work.get(Show, key) or abort(404)
    return render_template("episodes.html", heading=show.title, show=show, episodes=show.episodes)


@listening.get("/shows/<int(max=2000000000):key>/cover")
def cover(key: int) -> Response:
    show = work.get(Show, key)
    if show is None or not show.artwork.startswith(rss.WEB):
        abort(404)
    try:
        picture, kind = outbound.PublisherCaller().fetch(show.artwork, PICTURE_BYTES)
    except (HTTPError, OSError, ValueError):
        abort(404)
    if kind not in PICTURE_TYPES:
        abort(404)
    return Response(picture, mimetype=kind, headers={"X-Content-Type-Options": "nosniff"})


@listening.get("/episodes")
def look_for() -> str:
    about = request.args.get("about", "")[:100]
    found = select(Episode).where(Episode.title.icontains(about, autoescape=True)).order_by(Episode.id.desc())
    return render_template("episodes.html", heading="Episodes", episodes=work.scalars(found.limit(50)))


@listening.get("/episodes/<int(max=2000000000):key>")
def player(key: int) -> str:
    episode = work.get(Episode, key) or abort(404)
    notes = nh3.clean(episode.notes, tags=NOTE_TAGS, url_schemes={"http", "https"})
    return render_template("player.html", episode=episode, notes=Markup(notes))
