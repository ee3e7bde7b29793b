from secrets import token_urlsafe

from flask import flash, redirect, render_template, request, session, url_for
from flask.views import MethodView
from flask_login import current_user, login_user, logout_user
from sqlalchemy import select
from werkzeug.security import check_password_hash, generate_password_hash
from werkzeug.wrappers import Response

from ..models import Account, db
from .base import ClientView


class SignIn(MethodView):
    stand_in_hash = generate_password_hash(token_urlsafe())

    def get(self) -> str:
        return render_template("sign_in.html")

    def post(self) -> Response | tuple[str, int]:
        account = db.session.scalar(select(Account).filter_by(email=request.form["email"].strip().lower()))
        matches = check_password_hash(
            account.password_hash if account else self.stand_in_hash, request.form["password"]
        )
        if account is None or not matches:
            flash("We do not recognise that email and password.")
            return self.get(), 401
        session.clear()
        login_user(account)
        return redirect(url_for("pets"))


class SignOut(ClientView):
    def post(self) -> Response:
        logout_user()
        return redirect(url_for("sign_in"))


class ContactDetails(ClientView):
    fields = {"phone": "Telephone", "address": "Address"}

    def get(self) -> str:
        return render_template("contact.html", fields=self.fields)

    def post(self) -> Response | tuple[str, int]:
        changes = {name: value.strip() for name, value in request.form.items() if name in self.fields}
        if not all(0 < len(value) <= 120 for value in changes.values()):
            flash("Each line needs between 1 and 120 characters.")
            return self.get(), 400
        for name, value in changes.items():
            setattr(current_user, name, value)
        db.session.commit()
        flash("Reception has your new details.")
        return redirect(url_for("contact"))
