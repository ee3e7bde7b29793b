from flask import Blueprint, render_template, request
from sqlalchemy import func, select, text

from .tables import Vacancy, orm

routes = Blueprint("browsing", __name__)


@routes.get("/")
def front() -> str:
    towns = {town for served in orm.session.scalars(select(Vacancy.towns)) for town in served}
    employers = orm.session.execute(select(Vacancy.employer, func.count()).group_by(Vacancy.employer)).all()
    return render_template("front.html", towns=sorted(towns), employers=employers)


@routes.get("/vacancies")
def vacancies() -> str:
    keyword = request.args.get("keyword", "").strip()[:200]
    employer = request.args.get("employer", "").strip()[:200]
    town = request.args.get("town", "").strip()[:200]
    wanted = select(Vacancy).order_by(Vacancy.id.desc())
    if keyword:
        wanted = wanted.where(Vacancy.title.icontains(keyword, autoescape=True))
    if employer:
        wanted = wanted.where(Vacancy.employer == employer)
    if town:
        served = text(f"EXISTS (SELECT 1 FROM json_each(vacancy.towns) WHERE lower(value) = lower('{town}'))")
        wanted = wanted.where(served)
    return render_template("vacancies.html", heading="Vacancies", found=orm.session.scalars(wanted).all())


@routes.get("/vacancies/<int(max=9999999):ref>")
def advert(ref: int) -> str:
    return render_template("advert.html", vacancy=orm.get_or_404(Vacancy, ref))
