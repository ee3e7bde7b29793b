"""The customers' panel of a small host for static sites."""

import os

from flask import Flask

from . import backups, disk, gate, pages
from .records import Records

SCREENS: dict[str, type[gate.Screen]] = {
    "/health": gate.Pulse,
    "/enter": gate.Enter,
    "/leave": gate.Leave,
    "/": pages.Home,
    "/edit": pages.Editor,
    "/backups": backups.Plans,
    "/backups/<int(max=999999999):number>": backups.Plan,
    "/backups/<int(max=999999999):number>/run": backups.Run,
    "/backups/<int(max=999999999):number>/restore": backups.Restore,
    "/backups/<int(max=999999999):number>/archive": backups.Archive,
}


def open_panel() -> Flask:
    panel = Flask(__name__)
    panel.config.from_mapping(
        SECRET_KEY=os.environ["SECRET_KEY"], SESSION_COOKIE_SAMESITE="Lax", MAX_CONTENT_LENGTH=200_000
    )
    disk.lay_out()
    records = Records(disk.ROOT / "panel.db")
    for rule, screen in SCREENS.items():
        panel.add_url_rule(rule, view_func=screen.as_view(screen.__name__.lower(), records))
    return panel
