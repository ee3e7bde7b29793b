from datetime import date

from flask import Blueprint, flash, redirect, render_template, request, session, url_for
from werkzeug import Response

from . import logbook

section = Blueprint("clubs", __name__)

FIRST_SEASON = date(2025, 1, 1)


@section.get("/table")
def table() -> Response | str:
    club = logbook.club_of(session["runner"])
    if not club:
        flash("Name your club to see its table.")
        return redirect(url_for("runners.profile"))
    since = request.args.get("since", FIRST_SEASON, type=date.fromisoformat)
    return render_template("club.html", club=club, since=since, lines=logbook.standings(club, since))
