"""The weekly shifts, and those that are up for any colleague to take over."""

from flask import Blueprint, abort, g, request, url_for

from rota.wire import Json, line, received

routes = Blueprint("offers", __name__)
own = Blueprint("own", __name__, url_prefix="/me/offers/<int(max=1000000000):number>")
routes.register_blueprint(own)


@routes.get("/shifts")
def week() -> list[Json]:
    shifts = g.sql.execute("SELECT s.*, badge FROM shift s JOIN employee e ON e.id = s.employee ORDER BY s.id")
    return [shift | {"offer": url_for(".put_up", number=shift["id"])} for shift in shifts]


@routes.post("/shifts/<int(max=1000000000):number>/offer")
def put_up(number: int) -> tuple[Json, int]:
    reason = received(reason=line).get("reason", "")
    with g.sql:
        made = g.sql.execute(
            "REPLACE INTO offer SELECT NULL, id, employee, ? FROM shift WHERE id = ? AND employee = ?",
            (reason, number, g.me),
        )
    return ({"href": url_for("offers.own.withdraw", number=made.lastrowid)}, 201) if made.rowcount else abort(404)


@routes.get("/offers")
def board() -> list[Json]:
    offers = g.sql.execute("SELECT o.id, day, starts, ends, station FROM offer o JOIN shift s ON s.id = o.shift")
    return [offer | {"take": url_for(".take_over", number=offer["id"])} for offer in offers]


@routes.post("/offers/<int(max=1000000000):number>/take")
def take_over(number: int) -> Json:
    with g.sql:
        g.sql.execute("BEGIN IMMEDIATE")
        offer = g.sql.execute("SELECT shift FROM offer WHERE id = ?", (number,)).fetchone() or abort(404)
        g.sql.execute("UPDATE shift SET employee = ? WHERE id = ?", (g.me, offer["shift"]))
        g.sql.execute("DELETE FROM offer WHERE id = ?", (number,))
    return {"shift": offer["shift"], "employee": g.me}


@own.before_request
def made_by_me() -> None:
    number = (request.view_args or {})["number"]
    if not g.sql.execute("SELECT id FROM offer WHERE id = ? AND employee = ?", (number, g.me)).fetchone():
        abort(404)


@own.delete("")
def withdraw(number: int) -> Json:
    offer = g.sql.execute("SELECT * FROM offer WHERE id = ?", (number,)).fetchone()
    with g.sql:
        g.sql.execute("DELETE FROM offer WHERE id = ?", (number,))
    return {"withdrawn": offer}
