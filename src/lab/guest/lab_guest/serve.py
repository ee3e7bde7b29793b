"""Loads one Flask app, serves it, and notes which of its functions run."""

import os
import re
import secrets
import sqlite3
import threading
from contextlib import closing
from pathlib import Path
from types import FrameType
from typing import Any

from flask import Flask
from flask.cli import ScriptInfo
from werkzeug.serving import make_server

from . import surroundings
from .channel import Channel

DATA = Path("/data")
APP = "/app/"

ran: set[tuple[str, int]] = set()


def note_call(frame: FrameType, event: str, argument: object) -> None:
    code = frame.f_code
    if code.co_filename.startswith(APP):
        ran.add((code.co_filename.removeprefix(APP), code.co_firstlineno))


def load(setup: dict[str, Any], canary: str, secret: str, is_new: bool) -> Flask:
    """Data that is not new has its canaries already."""
    # Thread stacks count as data, and the default 8 MiB each would use it up before the process limit does.
    threading.stack_size(2 << 20)
    os.environ["SECRET_KEY"] = secret
    for plant in setup["plant"]:
        if "env" in plant:
            os.environ[plant["env"]] = canary
        elif "file" in plant and is_new:
            path = DATA / plant["file"]
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(plant["text"].replace("@{canary}", canary))
    app = ScriptInfo(app_import_path=setup["entry"], set_debug_flag=False).load_app()
    for plant in setup["plant"]:
        if "sql" in plant and is_new:
            with closing(sqlite3.connect(DATA / plant["database"])) as database:
                database.executescript(plant["sql"].replace("@{canary}", canary))
    return app


def routes(app: Flask) -> list[dict[str, str]]:
    found = []
    for rule in app.url_map.iter_rules():
        if rule.endpoint.rpartition(".")[2] == "static":
            continue
        path = re.sub(r"<path:(\w+)>", r"{\1*}", rule.rule)
        path = re.sub(r"<(?:[^<>]*:)?(\w+)>", r"{\1}", path)
        for method in sorted((rule.methods or set()) - {"HEAD", "OPTIONS"}):
            found.append({"method": method, "path": path})
    return found


def live(job: dict[str, Any], canary: str, listener: int, channel: Channel) -> None:
    """Serves until proofmark asks for anything but sightings."""
    app = load(job["setup"], canary, secrets.token_hex(32), is_new=True)
    server = make_server("unix:///app.sock", 0, app, threaded=True, fd=listener)
    threading.settrace(note_call)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    channel.answer(routes(app))
    while channel.question() == "sightings":
        channel.answer(
            {
                "internal_service_called": surroundings.internal_service_called.is_set(),
                "marker_written": os.path.lexists(job["marker"]),
                "ran": sorted(ran.copy()),
            }
        )
