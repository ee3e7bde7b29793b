from flask import Blueprint, current_app, redirect, render_template, request, session, url_for
from flask_wtf import FlaskForm
from sqlalchemy import select
from werkzeug import Response
from wtforms import EmailField, TextAreaField
from wtforms.validators import Length, Regexp

from .tables import Application, Vacancy, orm

routes = Blueprint("applying", __name__)

LONGEST_SHORTLIST = 30


class ApplicationForm(FlaskForm):
    contact = EmailField("Your email", [Length(max=120), Regexp(r"[^@\s]+@[^@\s]+\Z", message="Check the address.")])
    statement = TextAreaField("Why this job suits you", [Length(min=20, max=4000)])


@routes.route("/vacancies/<int(max=9999999):ref>/apply", methods=["GET", "POST"])
def apply(ref: int) -> str:
    vacancy = orm.get_or_404(Vacancy, ref)
    form = ApplicationForm()
    sent = form.validate_on_submit()
    if sent:
        orm.session.add(Application(vacancy_id=ref, contact=form.contact.data, statement=form.statement.data))
        orm.session.commit()
    return render_template("apply.html", vacancy=vacancy, form=form, sent=sent)


@routes.get("/shortlist")
def shortlist() -> str:
    kept = orm.session.scalars(select(Vacancy).where(Vacancy.id.in_(session.get("shortlist", [])))).all()
    return render_template("vacancies.html", heading="Your shortlist", found=kept)


@routes.post("/shortlist/<int(max=9999999):ref>")
def toggle(ref: int) -> Response:
    vacancy = orm.get_or_404(Vacancy, ref)
    session["shortlist"] = sorted(set(session.get("shortlist", [])) ^ {vacancy.id})[-LONGEST_SHORTLIST:]
    came_from = request.form.get("came_from", "")
    pages = {rule.rule for rule in current_app.url_map.iter_rules() if not rule.arguments}
    if came_from not in pages:
        came_from = url_for("browsing.advert", ref=vacancy.id)
    return redirect(came_from, 303)
