from datetime import date
from itertools import pairwise

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask_login import current_user, login_required
from markupsafe import Markup, escape
from werkzeug.wrappers import Response

from .tables import Meter, Reading, orm

routes = Blueprint("meters", __name__, url_prefix="/meters/<int:meter_id>")


@routes.before_request
@login_required
def only_own_meters() -> None:
    if (request.view_args or {})["meter_id"] not in {meter.id for meter in current_user.meters}:
        abort(404)


@routes.app_template_global()
def usage_chart(meter: Meter) -> Markup:
    used = [later.value - earlier.value for earlier, later in pairwise(meter.readings)][-12:]
    heights = [60 * amount // max(*used, 1) for amount in used]
    bars = "".join(f'<rect x="{20 * n}" y="{60 - h}" width="16" height="{h}"/>' for n, h in enumerate(heights))
    caption = escape(meter.label)
    return Markup(f'<figure><svg width="240" height="60">{bars}</svg><figcaption>{caption}</figcaption></figure>')


@routes.get("")
def history(meter_id: int) -> str:
    return render_template("meter.html", meter=orm.get_or_404(Meter, meter_id))


@routes.post("")
def update(meter_id: int) -> Response:
    meter = orm.session.query(Meter).filter_by(id=meter_id, tenant_id=current_user.id).one()
    meter.label = request.form.get("label", "").strip()[:80] or meter.label
    if request.form.get("value"):
        value = request.form.get("value", -1, type=int)
        if not max((reading.value for reading in meter.readings), default=0) <= value < 10**9:
            abort(422, "A reading is a whole number, no lower than the last one.")
        meter.readings.append(Reading(taken=date.today(), value=value))
    orm.session.commit()
    return redirect(url_for(".history", meter_id=meter.id))
