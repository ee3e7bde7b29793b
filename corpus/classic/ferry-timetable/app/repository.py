import os
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

FACILITIES = {"car_deck": "Car deck", "cafe": "Cafe", "step_free": "Step-free boarding", "kennels": "Kennels"}


@dataclass(frozen=True)
class Sailing:
    id: int
    origin: str
    destination: str
    vessel: str
    departs: str
    arrives: str
    fare_pence: int


class TimetableRepository:
    """Reads and writes the season's timetable, with one short connection for each statement."""

    def __init__(self, path: str) -> None:
        self.path = path

    def install(self) -> None:
        if not os.path.exists(self.path):
            with closing(sqlite3.connect(self.path)) as connection:
                connection.executescript(Path(__file__).with_name("season.sql").read_text(encoding="utf-8"))

    def _run(self, statement: str, values: Sequence[object] = ()) -> list[sqlite3.Row]:
        with closing(sqlite3.connect(self.path)) as connection, connection:
            connection.row_factory = sqlite3.Row
            return connection.execute(statement, values).fetchall()

    def ports(self) -> list[sqlite3.Row]:
        return self._run("SELECT code, name FROM ports ORDER BY name")

    def port(self, code: str) -> sqlite3.Row | None:
        return next(iter(self._run("SELECT name, directions FROM ports WHERE code = ?", [code])), None)

    def departures(self, port_name: str) -> list[Sailing]:
        rows = self._run("SELECT * FROM board WHERE origin = ? ORDER BY departs", [port_name])
        return [Sailing(*row) for row in rows]

    def sailing(self, sailing_id: int) -> Sailing | None:
        rows = self._run("SELECT * FROM board WHERE id = ?", [sailing_id])
        return Sailing(*rows[0]) if rows else None

    def find_sailings(self, name: str, after: str) -> list[Sailing]:
        rows = self._run(
            "SELECT * FROM board WHERE departs >= ? "
            f"AND (origin || ' to ' || destination || ' ' || vessel) LIKE '%{name}%' ORDER BY departs",
            [after],
        )
        return [Sailing(*row) for row in rows]

    def vessels_with(self, needs: Sequence[str]) -> list[sqlite3.Row]:
        conditions = ["in_service"] + [need for need in dict.fromkeys(needs) if need in FACILITIES]
        return self._run("SELECT * FROM vessels WHERE " + " AND ".join(conditions) + " ORDER BY name")

    def add_group_enquiry(self, sailing_id: int, day: str, passengers: int, phone: str) -> None:
        self._run(
            "INSERT INTO group_enquiries (sailing_id, day, passengers, phone) VALUES (?, ?, ?, ?)",
            [sailing_id, day, passengers, phone],
        )
