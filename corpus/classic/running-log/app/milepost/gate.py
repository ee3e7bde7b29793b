"""What happens before every view."""

import hmac
import secrets

from flask import abort, redirect, request, session, url_for
from werkzeug import Response

OPEN_TO_ALL = {"pulse", "runners.door", "runners.enter"}


def form_stamp() -> str:
    return str(session.setdefault("stamp", secrets.token_urlsafe(24)))


def match_form_stamp() -> None:
    if request.method == "POST":
        sent = request.form.get("stamp", "")
        if not hmac.compare_digest(sent.encode(), form_stamp().encode()):
            abort(400, "That form has gone stale. Reload the page and try again.")


def turn_away_strangers() -> Response | None:
    if request.endpoint in OPEN_TO_ALL or "runner" in session:
        return None
    return redirect(url_for("runners.door"))
