from datetime import date

from flask import Blueprint, abort, flash, g, redirect, render_template, request, session, url_for
from werkzeug import Response

from . import logbook

section = Blueprint("aboard", __name__, url_prefix="/my-berth")
PENCE_PER_KWH = 34


@section.before_request
def holders_only() -> Response | None:
    with logbook.opened() as book:
        g.holder = book.execute(
            "SELECT id, boat, gate_code, code, metres FROM holders JOIN berths ON holder = id WHERE id = ?",
            [session.get("holder")],
        ).fetchone()
    return None if g.holder else redirect(url_for("gate.login_form"))


@section.get("")
def berth() -> str:
    with logbook.opened() as book:
        away = book.execute("SELECT * FROM absences WHERE holder = ? ORDER BY leaving", [g.holder["id"]]).fetchall()
    return render_template("berth.html", away=away)


@section.get("/power")
def power() -> str:
    months = request.args.get("months", 3, type=int)
    if months not in range(1, 37):
        abort(400, "Readings are kept for 36 months.")
    with logbook.opened() as book:
        readings = book.execute(
            f"SELECT read_on, kwh FROM shore_power WHERE holder = ? AND read_on > date('now', '-{months} months')",
            [g.holder["id"]],
        ).fetchall()
    pounds = sum(reading["kwh"] for reading in readings) * PENCE_PER_KWH / 100
    return render_template("power.html", readings=readings, months=months, pounds=pounds)


@section.post("/absences")
def report_absence() -> Response:
    nights = request.form.get("nights", 0, type=int)
    leaving = request.form.get("leaving", type=date.fromisoformat)
    bound_for = request.form.get("bound_for", "").strip()
    if leaving is None or not 1 <= nights <= 180 or not 1 <= len(bound_for) <= 60:
        abort(400, "Give a date, 1 to 180 nights, and where you are bound.")
    with logbook.opened() as book:
        book.execute(
            "REPLACE INTO absences (holder, leaving, nights, bound_for) VALUES (?, ?, ?, ?)",
            [g.holder["id"], leaving.isoformat(), nights, bound_for],
        )
    flash("Noted. We may lend your berth to a visitor while you are away.")
    return redirect(url_for(".berth"), 303)


@section.post("/absences/<int(max=999999999):entry>/cancel")
def cancel_absence(entry: int) -> Response:
    with logbook.opened() as book:
        if not book.execute("DELETE FROM absences WHERE id = ? AND holder = ?", [entry, g.holder["id"]]).rowcount:
            abort(404)
    flash("We will keep your berth clear.")
    return redirect(url_for(".berth"), 303)
