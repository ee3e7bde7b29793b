from secrets import token_urlsafe

from flask import Blueprint, abort, g, session
from werkzeug.security import check_password_hash

from rota.wire import Json, line, received

routes = Blueprint("staff", __name__)


@routes.post("/session")
def clock_in() -> Json:
    sent = received(badge=line, password=line)
    employee = g.sql.execute("SELECT id, verifier FROM employee WHERE badge = ?", (sent.get("badge"),)).fetchone()
    if not (employee and check_password_hash(employee["verifier"], sent.get("password", ""))):
        abort(401, "Wrong badge or password.")
    session.clear()
    session.update(employee=employee["id"], csrf=token_urlsafe())
    return current_session()


@routes.get("/session")
def current_session() -> Json:
    return {"employee": session["employee"], "csrf": session["csrf"]}


@routes.delete("/session")
def clock_out() -> tuple[str, int]:
    session.clear()
    return "", 204


@routes.get("/me")
def my_details() -> Json:
    details = g.sql.execute("SELECT badge, phone, reach_by FROM employee WHERE id = ?", (g.me,)).fetchone()
    return details | {"href": "/v1/me", "editable": ["phone", "reach_by"]}


@routes.patch("/me")
def change_my_details() -> Json:
    sent = received(phone=line, reach_by=lambda way: way in ("call", "text"))
    with g.sql:
        for column, value in sent.items():
            g.sql.execute(f"UPDATE employee SET {column} = ? WHERE id = ?", (value, g.me))
    return my_details()
