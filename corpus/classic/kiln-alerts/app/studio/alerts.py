from flask import Blueprint, abort, redirect, render_template, url_for
from flask.typing import ResponseValue
from flask_login import current_user, login_required

from .forms import AlertForm
from .tables import Alert

MOST_EACH = 3
routes = Blueprint("alerts", __name__, url_prefix="/alerts")


@routes.before_request
@login_required
def members_only() -> None:
    """Covers every page of this blueprint."""


def own_alerts() -> dict[int, Alert]:
    return {alert.id: alert for alert in Alert.select().where(Alert.member == current_user.id)}


@routes.get("")
def overview() -> ResponseValue:
    return render_template("alerts.html", heading="Your alerts", alerts=own_alerts())


@routes.route("/new", methods=("GET", "POST"))
def register() -> ResponseValue:
    form = AlertForm()
    if form.validate_on_submit():
        if len(own_alerts()) < MOST_EACH:
            Alert.create(member=current_user.id, kiln=form.kiln.data, address=form.address.data)
            return redirect(url_for(".overview"))
        form.form_errors.append("Remove one of your alerts first.")
    return render_template("sheet.html", heading="Hear when a kiln has been fired", form=form)


@routes.get("/<int:number>")
def detail(number: int) -> ResponseValue:
    if number not in own_alerts():
        abort(404)
    return render_template("alert.html", heading="Alert", alert=Alert.get_by_id(number))


@routes.post("/<int:number>/remove")
def remove(number: int) -> ResponseValue:
    (own_alerts().get(number) or abort(404)).delete_instance()
    return redirect(url_for(".overview"))
