from urllib.parse import quote_plus

from flask import Flask, abort, redirect, render_template, request
from werkzeug.wrappers import Response

from .builder import UnknownColumn
from .league import PLAYER_FIGURES, TABLE_FIGURES, League


class Site:
    def __init__(self, league: League) -> None:
        self.league = league

    def assemble(self) -> Flask:
        app = Flask(__name__, static_folder=None)
        for rule, view in (
            ("/", self.front),
            ("/table", self.table),
            ("/players", self.players),
            ("/weeks/<int:week>", self.week),
            ("/clubs/<code>", self.club),
            ("/pick", self.pick),
            ("/health", self.pulse),
        ):
            app.add_url_rule(rule, view_func=view)
        app.register_error_handler(UnknownColumn, self.no_such_figure)
        app.context_processor(lambda: {"clubs": self.league.clubs(), "weeks": self.league.weeks_played()})
        return app

    def front(self) -> str:
        latest = self.league.weeks_played()
        return render_template("week.html", week=latest, games=self.league.results(latest))

    def table(self) -> str:
        rows = self.league.table(request.args.get("sort", "points"), request.args.get("from") != "lowest")
        return render_template("ranking.html", title="League table", figures=TABLE_FIGURES, rows=rows)

    def players(self) -> str:
        rows = self.league.players(request.args.get("sort", "goals"), request.args.get("from") != "lowest")
        return render_template("ranking.html", title="Players", figures=("player", *PLAYER_FIGURES), rows=rows)

    def week(self, week: int) -> str:
        if not 1 <= week <= self.league.weeks_played():
            abort(404)
        return render_template("week.html", week=week, games=self.league.results(week))

    def club(self, code: str) -> str:
        club = self.league.clubs().get(code) or abort(404)
        record = self.league.record(code, request.args.get("venue", "home"))
        return render_template("club.html", club=club, record=record, games=self.league.results_of(code))

    def pick(self) -> Response:
        """Lets the drop-down list of clubs work without a script."""
        code = request.args.get("club", "")[:80]
        return redirect("/clubs/" + quote_plus(code) if code else "/table")

    def pulse(self) -> dict[str, int]:
        return {"weeks": self.league.weeks_played()}

    def no_such_figure(self, error: UnknownColumn) -> tuple[str, int]:
        return render_template("pitch.html", title="We do not keep that figure"), 400
