"""A walkers' viewer for the layers of the county tile server."""

from os import environ
from pathlib import Path

from flask import Flask
from flask_wtf import CSRFProtect

from . import screens, upstream

SITE_MAP = {
    "/": screens.Index,
    "/health": screens.CacheReport,
    "/layers/<slug>": screens.Viewer,
    "/locate": screens.Locator,
    "/walk": screens.WalkPlanner,
    "/inspect": upstream.Inspector,
    "/tiles/<int:zoom>/<int:x>/<int:y>.png": upstream.TileImage,
}


def assemble() -> Flask:
    atlas = Flask(__name__)
    atlas.config["SECRET_KEY"] = environ["SECRET_KEY"]
    atlas.config["TILE_CACHE"] = Path(environ["DATA_DIR"]) / "cache"
    atlas.config["MAX_CONTENT_LENGTH"] = 2_000_000
    atlas.config["TILE_CACHE"].mkdir(exist_ok=True)
    CSRFProtect(atlas)
    for rule, screen in SITE_MAP.items():
        atlas.add_url_rule(rule, view_func=screen.as_view(screen.__name__))
    return atlas
