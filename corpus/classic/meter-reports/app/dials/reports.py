from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask_login import current_user, login_required
from sqlalchemy import select
from werkzeug.wrappers import Response

from . import formatters
from .tables import Meter, Report, orm

routes = Blueprint("reports", __name__, url_prefix="/reports")


def own_report(report_id: int) -> Report:
    mine = select(Report).join(Meter).where(Meter.tenant_id == current_user.id)
    return orm.one_or_404(mine.where(Report.id == report_id))


def save(report: Report) -> Response:
    title, formatter = request.form["title"].strip(), request.form["formatter"]
    if not 0 < len(title) <= 100 or not 0 < len(formatter) <= 100:
        abort(422, "A report needs a short title and a layout.")
    report.title, report.formatter = title, formatter
    orm.session.add(report)
    orm.session.commit()
    return redirect(url_for(".run", report_id=report.id))


@routes.route("/new", methods=("GET", "POST"))
@login_required
def create() -> Response | str:
    if request.method == "GET":
        return render_template("settings.html", report=None, layouts=formatters.catalogue())
    meter_id = request.form.get("meter", type=int)
    if meter_id not in {meter.id for meter in current_user.meters}:
        abort(422, "Choose one of your meters.")
    return save(Report(meter_id=meter_id))


@routes.route("/<int(max=2000000000):report_id>/settings", methods=("GET", "POST"))
@login_required
def change(report_id: int) -> Response | str:
    report = own_report(report_id)
    if request.method == "GET":
        return render_template("settings.html", report=report, layouts=formatters.catalogue())
    return save(report)


@routes.get("/<int(max=2000000000):report_id>")
@login_required
def run(report_id: int) -> str:
    report = own_report(report_id)
    try:
        formatter = formatters.build(report.formatter, report.title)
    except LookupError:
        abort(409, "That layout is no longer installed. Choose another in the report's settings.")
    return render_template("report.html", report=report, text=formatter.render(report.meter))
