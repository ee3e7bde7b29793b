import sqlite3
from contextlib import closing
from importlib.resources import files
from pathlib import Path

from .builder import Select

TABLE_FIGURES = ("played", "won", "drawn", "lost", "scored", "conceded", "difference", "points")
PLAYER_FIGURES = ("appearances", "goals", "assists", "bookings")


class League:
    """The site only reads. The registrar's office enters results and keeps the clubs' contacts in the same file."""

    def __init__(self, path: Path) -> None:
        self.uri = f"{path.resolve().as_uri()}?mode=ro"
        if not path.exists():
            with closing(sqlite3.connect(path)) as link:
                link.executescript((files("touchline") / "sql" / "season.sql").read_text())

    def reader(self) -> "closing[sqlite3.Connection]":
        link = sqlite3.connect(self.uri, uri=True)
        link.row_factory = sqlite3.Row
        return closing(link)

    def table(self, figure: str, descending: bool) -> list[sqlite3.Row]:
        query = Select("standing", "code", "club", *TABLE_FIGURES).order_by(figure, descending).order_by("difference")
        with self.reader() as link:
            return query.run(link)

    def players(self, figure: str, descending: bool) -> list[sqlite3.Row]:
        query = Select("player_total", "code", "club", "player", *PLAYER_FIGURES).where("appearances > 0")
        with self.reader() as link:
            return query.order_by(figure, descending).limit(25).run(link)

    def clubs(self) -> dict[str, sqlite3.Row]:
        with self.reader() as link:
            rows = Select("club", "code", "name", "ground").order_by("name", descending=False).run(link)
        return {row["code"]: row for row in rows}

    def results(self, week: int) -> list[sqlite3.Row]:
        with self.reader() as link:
            return Select("result", "*").where("week = :week", week=week).run(link)

    def results_of(self, code: str) -> list[sqlite3.Row]:
        with self.reader() as link:
            return Select("result", "*").where(":code IN (home, away)", code=code).order_by("week").run(link)

    def record(self, code: str, venue: str) -> sqlite3.Row:
        us, them = (venue, "home") if venue == "away" else ("home", "away")
        statement = (
            f"SELECT '{us}' AS venue, count(*) AS played, total({us}_goals > {them}_goals) AS won,"
            f" total({us}_goals) AS scored, total({them}_goals) AS conceded FROM game WHERE {us} = :code"
        )
        with self.reader() as link:
            return link.execute(statement, {"code": code}).fetchone()

    def weeks_played(self) -> int:
        with self.reader() as link:
            return link.execute("SELECT coalesce(max(week), 0) FROM game").fetchone()[0]
