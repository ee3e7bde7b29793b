from flask import Blueprint, redirect, render_template, request
from flask_login import LoginManager, login_required, login_user, logout_user
from sqlalchemy import select
from werkzeug.security import check_password_hash
from werkzeug.wrappers import Response

from .tables import Tenant, orm

routes = Blueprint("lobby", __name__)
logins = LoginManager()
logins.user_loader(lambda number: orm.session.get(Tenant, int(number)))
logins.unauthorized_handler(lambda: redirect("/welcome"))


@routes.get("/health")
def probe() -> dict[str, bool]:
    return {"database": orm.session.scalar(select(1)) == 1}


@routes.route("/welcome", methods=("GET", "POST"))
def welcome() -> Response | str:
    if request.method == "POST":
        tenant = orm.session.scalar(select(Tenant).filter_by(account=request.form["account"]))
        if tenant and check_password_hash(tenant.password_hash, request.form["password"]):
            login_user(tenant)
            return redirect("/")
    return render_template("welcome.html")


@routes.post("/goodbye")
def goodbye() -> Response:
    logout_user()
    return redirect("/welcome")


@routes.get("/")
@login_required
def unit() -> str:
    return render_template("unit.html")
