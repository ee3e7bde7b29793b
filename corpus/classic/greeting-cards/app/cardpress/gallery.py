from flask import Blueprint, render_template, request

from . import db
from .lettering import suggested_verse

gallery = Blueprint("gallery", __name__)


@gallery.route("/")
def rack() -> str:
    occasions = db.occasions()
    ticked = request.args.getlist("occasion")[: len(occasions)]
    designs = db.designs_for(ticked or occasions)
    return render_template("gallery/rack.html", occasions=occasions, ticked=ticked, designs=designs)


@gallery.route("/favourites")
def favourites() -> str:
    return render_template("gallery/favourites.html", ranking=db.most_written())


@gallery.route("/designs/<slug>")
def design(slug: str) -> str:
    return render_template("gallery/design.html", design=db.get_design(slug))


@gallery.route("/designs/<slug>/verse")
def verse(slug: str) -> str:
    return suggested_verse(db.get_design(slug), request.args.get("name", "").strip()[:40])
