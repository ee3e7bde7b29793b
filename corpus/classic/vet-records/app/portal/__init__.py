from os import environ

from flask import Flask
from flask_login import LoginManager
from flask_wtf.csrf import CSRFProtect

from .models import Account, db, import_practice_records
from .urls import ROUTES


def load_account(account_id: str) -> Account | None:
    return db.session.get(Account, int(account_id))


def build_portal() -> Flask:
    portal = Flask(__name__)
    portal.config.from_mapping(
        SECRET_KEY=environ["SECRET_KEY"],
        SQLALCHEMY_DATABASE_URI=f"sqlite:///{environ['DATA_DIR']}/practice.db",
        SESSION_COOKIE_SAMESITE="Lax",
        MAX_CONTENT_LENGTH=10_000,
    )
    db.init_app(portal)
    CSRFProtect().init_app(portal)

    logins = LoginManager(portal)
    logins.login_view = "sign_in"
    logins.login_message = None
    logins.user_loader(load_account)

    for rule, name, view in ROUTES:
        portal.add_url_rule(rule, view_func=view.as_view(name))
    with portal.app_context():
        db.create_all()
        import_practice_records()
    return portal
