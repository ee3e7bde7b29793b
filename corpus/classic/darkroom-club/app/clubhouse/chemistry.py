import re

from flask import Blueprint, render_template, request
from flask_login import login_required

room = Blueprint("chemistry", __name__)

DILUTION = re.compile(r"[1-9][0-9]{0,2}(\+[1-9][0-9]{0,2}){1,2}")


@room.get("/mixing")
@login_required
def mixing() -> str:
    dilution = request.args.get("dilution", "1+31").strip()
    tank = min(max(request.args.get("tank", 300, type=int), 50), 5000)
    amounts = []
    if DILUTION.fullmatch(dilution):
        one_part = tank / eval(dilution)
        amounts = [f"{int(parts) * one_part:.1f} ml" for parts in dilution.split("+")]
    return render_template("mixing.html", dilution=dilution, tank=tank, amounts=amounts)
