"""The notice board, where any member may pin a few lines."""

import re

from flask import Blueprint, abort, g, redirect, render_template, request, url_for
from markupsafe import Markup, escape

from choir.door import Page, members_only

bp = Blueprint("board", __name__, url_prefix="/notices")


@bp.app_template_filter()
def typeset(body: str) -> Markup:
    text = re.sub(r"\*([^*\n]+)\*", r"<em>\1</em>", str(escape(body)))
    return Markup("<br>".join(text.splitlines()))


@bp.route("", methods=["GET", "POST"])
@members_only
def notices() -> Page:
    if request.method == "POST":
        body = request.form.get("body", "").strip()
        if not 0 < len(body) <= 600:
            abort(400, "A notice takes up to 600 characters.")
        g.db.execute("INSERT INTO notices (singer_id, body) VALUES (?, ?)", [g.singer["id"], body])
        return redirect(url_for("board.notices"))
    pinned = g.db.execute(
        "SELECT n.*, s.handle FROM notices n JOIN singers s ON s.id = n.singer_id ORDER BY n.id DESC LIMIT 40"
    ).fetchall()
    return render_template("notices.html", pinned=pinned)


@bp.route("/<int(max=9999999):number>/unpin", methods=["POST"])
@members_only
def unpin(number: int) -> Page:
    if not g.db.execute("DELETE FROM notices WHERE id = ? AND singer_id = ?", [number, g.singer["id"]]).rowcount:
        abort(404)
    return redirect(url_for("board.notices"))
