"""Serves a Flask app in this process, which ends when a request loops or the disk is full."""

import json
import os
import re
import signal
import threading
import time
from typing import Any

from flask import Flask
from flask.cli import ScriptInfo
from werkzeug.serving import ThreadedWSGIServer, WSGIRequestHandler

from . import limits, stand_ins


def load(entry: str) -> Flask:
    return ScriptInfo(app_import_path=entry, set_debug_flag=False).load_app()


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


def run(app: Flask, listener: int, job: dict[str, Any]) -> None:
    deadlines: dict[object, float] = {}
    lock = threading.Lock()

    def set_alarm() -> None:
        """The kernel ends the process, which works even while a loop holds Python's lock."""
        earliest = min(deadlines.values(), default=None)
        signal.setitimer(signal.ITIMER_REAL, 0 if earliest is None else max(earliest - time.monotonic(), 0.001))

    class Handler(WSGIRequestHandler):
        def end_headers(self) -> None:
            if any((events := stand_ins.take_events(job["marker"])).values()):
                self.send_header(job["events_header"], json.dumps(events))
            super().end_headers()

        def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
            """The gateway keeps the log."""

    class Server(ThreadedWSGIServer):
        def get_request(self) -> tuple[Any, Any]:
            if limits.is_full(job["scratch"]):
                os._exit(1)
            return super().get_request()

        def finish_request(self, request: Any, client_address: Any) -> None:
            with lock:
                deadlines[request] = time.monotonic() + limits.LONGEST_REQUEST
                set_alarm()
            try:
                super().finish_request(request, client_address)
            finally:
                with lock:
                    del deadlines[request]
                    set_alarm()

    Server("unix:///app.sock", 0, app, Handler, fd=listener).serve_forever()
