import re

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_login import current_user, login_required

from . import merge, outbox, rolls

bp = Blueprint("desk", __name__)

ADDRESS = re.compile(r"[a-z0-9._+-]{1,64}@[a-z0-9.-]{3,100}")
SAMPLE = {"name": "New Member", "address": "member@example.org", "joined": "2025-01-31"}


@bp.get("/")
@login_required
def overview() -> ResponseReturnValue:
    members = rolls.circle(current_user.id, request.args.get("circle", "everyone"))
    return render_template("desk.html", members=members, circles=rolls.CIRCLES, tickets=outbox.waiting(current_user.id))


@bp.post("/welcome")
@login_required
def save_welcome() -> ResponseReturnValue:
    rolls.set_welcome(current_user.id, request.form["wording"][:5000])
    flash("The welcome mail is saved.")
    return redirect(url_for(".overview"))


@bp.get("/welcome/preview")
@login_required
def preview_welcome() -> ResponseReturnValue:
    return render_template("mail.html", mail=merge.welcome_mail(current_user.club, SAMPLE))


@bp.post("/members")
@login_required
def add_member() -> ResponseReturnValue:
    name = " ".join(request.form["name"].split())[:80]
    address = request.form["address"].strip().lower()
    if not name or not ADDRESS.fullmatch(address):
        flash("A member needs a name and an email address.")
    elif person := rolls.enrol(current_user.id, name, address, "committee" in request.form):
        ticket = outbox.post(current_user.id, merge.welcome_mail(current_user.club, person))
        return redirect(url_for(".queued_mail", ticket=ticket))
    else:
        flash("That address is already on the list.")
    return redirect(url_for(".overview"))


@bp.post("/issues")
@login_required
def send_issue() -> ResponseReturnValue:
    subject, news = request.form["subject"][:150], request.form["news"][:20_000]
    readers = rolls.circle(current_user.id, request.form["circle"])
    for person in readers:
        outbox.post(current_user.id, merge.issue_mail(current_user.club, person, subject, news))
    flash(f"Copies in the outbox: {len(readers)}.")
    return redirect(url_for(".overview"))


@bp.get("/outbox")
@login_required
def queued_mail() -> ResponseReturnValue:
    return render_template("mail.html", mail=outbox.read(current_user.id, request.args["ticket"]) or abort(404))
