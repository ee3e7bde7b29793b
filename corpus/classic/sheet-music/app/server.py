"""Open Stave, a library of public-domain music in ABC notation."""

from os import environ, path

from flask import Flask, render_template
from flask_wtf import CSRFProtect

import views
from storage import NotHeld, ScoreStore

URLS: list[tuple[str, str, type[views.LibraryView]]] = [
    ("/", "foyer", views.FoyerView),
    ("/find", "find", views.FindView),
    ("/collections/<collection>", "collection", views.CollectionView),
    ("/bundle", "bundle", views.BundleView),
    ("/scores/<slug>", "score", views.ScoreView),
    ("/scores/<slug>/misprint", "misprint", views.MisprintView),
    ("/download", "part", views.PartView),
    ("/report", "report", views.ReportView),
    ("/health", "health", views.HealthView),
]


def not_held(error: NotHeld) -> tuple[str, int]:
    return render_template("not_held.html", kind=error.args[0]), 404


def make_app() -> Flask:
    site = Flask(__name__, static_folder=None)
    site.config.from_mapping(SECRET_KEY=environ["SECRET_KEY"], MAX_CONTENT_LENGTH=8192, SESSION_COOKIE_SAMESITE="Lax")
    CSRFProtect().init_app(site)
    store = ScoreStore(environ["DATA_DIR"], starter=path.join(site.root_path, "starter"))
    for rule, name, view in URLS:
        site.add_url_rule(rule, view_func=view.as_view(name, store))
    site.register_error_handler(NotHeld, not_held)
    return site
