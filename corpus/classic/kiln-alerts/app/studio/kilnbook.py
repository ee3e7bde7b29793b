import markdown
import nh3
from flask import Blueprint, abort, redirect, render_template, url_for
from flask.typing import ResponseValue
from flask_login import current_user, login_required
from markupsafe import Markup

from . import events
from .forms import FiringForm
from .tables import Firing

routes = Blueprint("kilnbook", __name__)


@routes.app_template_filter()
def prose(notes: str) -> Markup:
    return Markup(nh3.clean(markdown.markdown(notes), tags={"p", "em", "strong", "ul", "ol", "li", "br"}))


@routes.get("/")
@login_required
def book() -> ResponseValue:
    return render_template(
        "book.html", heading="Kiln book", firings=Firing.select().order_by(Firing.id.desc()).limit(60)
    )


@routes.get("/firings/<int(max=9999999):number>")
@login_required
def entry(number: int) -> ResponseValue:
    firing = Firing.get_or_none(Firing.id == number) or abort(404)
    return render_template("entry.html", heading=f"Firing {number}", firing=firing)


@routes.route("/firings/new", methods=("GET", "POST"))
@login_required
def log_firing() -> ResponseValue:
    form = FiringForm()
    if not form.validate_on_submit():
        return render_template("sheet.html", heading="Log a firing", form=form)
    firing = Firing.create(
        member=current_user.id, kiln=form.kiln.data, peak=form.peak.data, notes=form.notes.data or ""
    )
    events.publish("firing.logged", number=firing.id, kiln=form.kiln.data, peak=form.peak.data)
    return redirect(url_for(".entry", number=firing.id))
