from pathlib import Path

from flask import Blueprint, abort, render_template, request

from . import logbook

section = Blueprint("quayside", __name__)
SHEETS = Path(__file__).resolve().with_name("sheets")


@section.get("/health")
def all_well() -> str:
    with logbook.opened() as book:
        book.execute("SELECT count(*) FROM berths")
    return "All's well"


@section.get("/")
def front() -> str:
    with logbook.opened() as book:
        vacant = book.execute("SELECT code, metres FROM berths WHERE holder IS NULL ORDER BY code").fetchall()
    return render_template("front.html", vacant=vacant, sheets=sorted(SHEETS.glob("*.txt")))


@section.get("/pilotage")
def pilotage() -> str:
    try:
        sheet = (SHEETS / request.args.get("sheet", "approach.txt")).resolve()
        if sheet.parent != SHEETS:
            abort(404)
        heading, *paragraphs = sheet.read_text(encoding="utf-8").split("\n\n")
    except (OSError, RuntimeError, ValueError):
        abort(404)
    return render_template("sheet.html", heading=heading, paragraphs=paragraphs)
