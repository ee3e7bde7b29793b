from flask import Blueprint, render_template, request
from sqlalchemy import text

from .tables import orm

routes = Blueprint("pay", __name__)


@routes.get("/pay")
def bands() -> str:
    width = request.args.get("width", 5000, type=int)
    width = min(max(width, 1000), 20000)
    counts = orm.session.execute(
        text(f"SELECT salary / {width} * {width} AS lowest, count(*) FROM vacancy GROUP BY lowest ORDER BY lowest")
    ).all()
    return render_template("pay.html", counts=counts, width=width)
