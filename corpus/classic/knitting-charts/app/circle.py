"""The knitting circle's open collection of colourwork charts."""

import os
from pathlib import Path

from flask import Flask
from flask_wtf.csrf import generate_csrf

from swatch import screens
from swatch.drawer import Drawer

SCREENS = {
    "/": screens.Gallery,
    "/charts/<code>": screens.Grid,
    "/charts/<code>/written": screens.Written,
    "/charts/<code>/file": screens.Download,
    "/upload": screens.Upload,
    "/compose": screens.Compose,
    "/health": screens.Pulse,
}


def cast_on() -> Flask:
    web = Flask(__name__, template_folder="html", static_folder=None)
    web.config |= {
        "SECRET_KEY": os.environ["SECRET_KEY"],
        "SESSION_COOKIE_SAMESITE": "Lax",
        "MAX_CONTENT_LENGTH": 16_000,
    }
    web.add_template_global(generate_csrf)
    drawer = Drawer(Path(os.environ["DATA_DIR"], "charts"))
    for rule, screen in SCREENS.items():
        web.add_url_rule(rule, view_func=screen.as_view(screen.__name__.lower(), drawer))
    return web
