"""Slack Water: tide curves and tables for the estuary."""

import os
import shutil
from pathlib import Path

from flask import Flask

from coast import archive
from coast.routes import coast


def assemble() -> Flask:
    if not archive.STATIONS.exists():
        shipped = Path(__file__).with_name("shipped")
        for original in shipped.glob("*/*.json"):
            copy = archive.HOME / original.relative_to(shipped)
            copy.parent.mkdir(exist_ok=True)
            shutil.copyfile(original, copy)
    server = Flask(__name__, static_folder=None)
    server.config.from_mapping(
        SECRET_KEY=os.environ["SECRET_KEY"], MAX_CONTENT_LENGTH=2000, SESSION_COOKIE_SAMESITE="Lax"
    )
    server.register_blueprint(coast)
    server.add_url_rule("/health", "health", lambda: {"stations": len(archive.all_stations())})
    return server
