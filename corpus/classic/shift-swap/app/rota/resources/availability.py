"""The hours that each employee can work. Colleagues see the hours; a note is its writer's own reminder."""

from flask import Blueprint, abort, g, url_for

from rota.wire import Json, hour, line, received

routes = Blueprint("availability", __name__)
DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday")


def linked(window: Json) -> Json:
    return window | {"href": url_for(".window", number=window["id"]), "editable": ["earliest", "latest", "note"]}


@routes.get("/availability")
def who_is_free() -> Json:
    mine = g.sql.execute("SELECT * FROM availability WHERE employee = ?", (g.me,))
    colleagues = g.sql.execute(
        "SELECT badge, day, earliest, latest FROM availability a JOIN employee e ON e.id = a.employee WHERE e.id <> ?",
        (g.me,),
    )
    return {"mine": [linked(row) for row in mine], "colleagues": colleagues.fetchall()}


@routes.post("/availability")
def add_window() -> tuple[Json, int]:
    sent = received(day=lambda day: day in DAYS, earliest=hour, latest=hour, note=line)
    entry = {"employee": g.me, "day": "monday", "earliest": 0, "latest": 24, "note": ""} | sent
    if entry["earliest"] >= entry["latest"]:
        abort(422, "The earliest hour comes before the latest.")
    with g.sql:
        added = g.sql.execute(
            "INSERT INTO availability VALUES (NULL, :employee, :day, :earliest, :latest, :note)", entry
        )
    return linked(entry | {"id": added.lastrowid}), 201


@routes.get("/availability/<int(max=1000000000):number>")
def window(number: int) -> Json:
    found = g.sql.execute("SELECT * FROM availability WHERE id = ? AND employee = ?", (number, g.me))
    return linked(found.fetchone() or abort(404))


@routes.patch("/availability/<int(max=1000000000):number>")
def change_window(number: int) -> Json:
    found = g.sql.execute("SELECT * FROM availability WHERE id = ?", (number,))
    entry = (found.fetchone() or abort(404)) | received(earliest=hour, latest=hour, note=line)
    if entry["earliest"] >= entry["latest"]:
        abort(422, "The earliest hour comes before the latest.")
    with g.sql:
        g.sql.execute(
            "UPDATE availability SET earliest = :earliest, latest = :latest, note = :note WHERE id = :id", entry
        )
    return linked(entry)


@routes.delete("/availability/<int(max=1000000000):number>")
def drop_window(number: int) -> tuple[str, int]:
    with g.sql:
        dropped = g.sql.execute("DELETE FROM availability WHERE id = ? AND employee = ?", (number, g.me))
    return ("", 204) if dropped.rowcount else abort(404)
