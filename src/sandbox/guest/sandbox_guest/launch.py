"""Starts an app that has a server of its own, as a child process on the sandbox's loopback."""

import gc
import os
import pkgutil
import socket
import sys
import time
import traceback
from typing import Any

from . import trace
from .app_setup import APP

HOST, PORT = "127.0.0.1", 8000
LONGEST_START = 60


def load(entry: str, is_traced: bool) -> Any:
    app = pkgutil.resolve_name(entry)
    if is_traced:
        trace.note_calls_in_every_thread()
    return app


def run_wsgi(entry: str, is_traced: bool) -> None:
    from werkzeug.serving import WSGIRequestHandler, make_server

    class Handler(WSGIRequestHandler):
        def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
            """The gateway keeps the log."""

    make_server(HOST, PORT, load(entry, is_traced), threaded=True, request_handler=Handler).serve_forever()


def run_asgi(entry: str, is_traced: bool) -> None:
    import uvicorn

    app = load(entry, is_traced)
    uvicorn.run(app, host=HOST, port=PORT, log_level="warning", proxy_headers=False, server_header=False)


def run_server(job: dict[str, Any]) -> None:
    setup = job["setup"]
    if launch := job["launch"]:
        os.execvpe(launch["command"][0], launch["command"], os.environ | dict(launch["env"]))
    {"wsgi": run_wsgi, "asgi": run_asgi}[setup["server"]](setup["entry"], job["is_traced"])


def start(job: dict[str, Any]) -> int:
    """Returns the server's process id, once it has answered a first request."""
    os.environ.update(PORT=str(PORT), ALLOWED_HOSTS="*")
    if (server := os.fork()) == 0:
        try:
            # The app has no use for the supervisor's sockets, and would keep them open.
            for descriptor in map(int, os.listdir("/proc/self/fd")):
                if descriptor > 2:
                    os.dup2(0, descriptor, inheritable=False)
            sys.path.insert(0, str(APP))
            gc.enable()
            run_server(job)
        except BaseException:
            traceback.print_exc()
        os._exit(1)
    deadline = time.monotonic() + LONGEST_START
    while not is_answering():
        if os.waitpid(server, os.WNOHANG)[0] or time.monotonic() > deadline:
            sys.exit(f"the app does not listen on port {PORT}")
        time.sleep(0.01)
    return server


def is_answering() -> bool:
    try:
        with socket.create_connection((HOST, PORT), LONGEST_START) as line:
            line.sendall(f"GET /health HTTP/1.1\r\nHost: {HOST}:{PORT}\r\nConnection: close\r\n\r\n".encode())
            return line.makefile("rb").read() != b""
    except ConnectionRefusedError:
        return False
