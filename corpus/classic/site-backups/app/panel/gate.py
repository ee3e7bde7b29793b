import secrets
from typing import Any

from flask import abort, flash, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue as Reply
from flask.views import MethodView
from werkzeug.security import check_password_hash

from .records import Records

NO_SUCH_CUSTOMER = "scrypt:32768:8:1$none$none"


class Screen(MethodView):
    public = False

    def __init__(self, records: Records) -> None:
        self.records = records
        self.handle: str = session.get("handle", "")

    def dispatch_request(self, **parts: Any) -> Reply:
        if not (self.public or self.handle):
            return redirect(url_for("enter"))
        expected = session.setdefault("csrf", secrets.token_urlsafe()).encode()
        if request.method == "POST" and not secrets.compare_digest(request.form.get("csrf", "").encode(), expected):
            abort(400, "The form has expired. Load the page again.")
        return super().dispatch_request(**parts)


class Pulse(Screen):
    public = True

    def get(self) -> Reply:
        return {"panel": "up"}


class Enter(Screen):
    public = True

    def get(self) -> Reply:
        return render_template("enter.html")

    def post(self) -> Reply:
        handle = request.form["handle"].strip().lower()
        if not check_password_hash(self.records.digest(handle) or NO_SUCH_CUSTOMER, request.form["passphrase"]):
            flash("That handle and passphrase do not go together.")
            return render_template("enter.html"), 403
        session.clear()
        session["handle"] = handle
        return redirect(url_for("home"))


class Leave(Screen):
    def post(self) -> Reply:
        session.clear()
        return redirect(url_for("enter"))
