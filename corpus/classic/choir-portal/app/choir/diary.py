"""The term's rehearsals, and who is coming to each."""

from flask import Blueprint, abort, g, redirect, render_template, request, url_for

from choir.door import Page, members_only

bp = Blueprint("diary", __name__)

PARTNERS = {
    "tickets": "https://boxoffice.example.org/millbrook-singers",
    "recordings": "https://practice-tracks.example/millbrook",
}


@bp.route("/")
def welcome() -> Page:
    return render_template("welcome.html")


@bp.route("/out")
def partner() -> Page:
    site = request.args.get("to", "")
    if site not in PARTNERS:
        abort(404)
    return redirect(PARTNERS[site])


@bp.route("/rehearsals")
@members_only
def term() -> Page:
    rehearsals = g.db.execute(
        "SELECT * FROM rehearsals LEFT JOIN replies ON rehearsal_id = id AND singer_id = ? ORDER BY week",
        [g.singer["id"]],
    ).fetchall()
    return render_template("term.html", rehearsals=rehearsals)


@bp.route("/rehearsals/<int(max=9999):number>", methods=["GET", "POST"])
@members_only
def rehearsal(number: int) -> Page:
    evening = g.db.execute("SELECT * FROM rehearsals WHERE id = ?", [number]).fetchone()
    if evening is None:
        abort(404)
    if request.method == "POST":
        coming = request.form.get("coming") == "yes"
        g.db.execute("REPLACE INTO replies VALUES (?, ?, ?)", [number, g.singer["id"], coming])
        return redirect(url_for("diary.rehearsal", number=number))
    expected = g.db.execute(
        "SELECT handle, voice FROM singers JOIN replies ON singer_id = id WHERE rehearsal_id = ? AND coming",
        [number],
    ).fetchall()
    return render_template("rehearsal.html", evening=evening, expected=expected)
