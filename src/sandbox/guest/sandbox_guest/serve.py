"""The app's process: sets the app up, serves it, and tells the supervisor what has happened inside."""

import gc
import os
import threading
from typing import Any

from . import app_setup, connections, launch, stand_ins
from .channel import Channel
from .trace import Trace


def report(job: dict[str, Any], trace: Trace | None, supervisor: Channel) -> None:
    while supervisor.receive():
        stand_ins.take_triggers(job["marker"])
        ran = trace.ran() if trace else []
        supervisor.send({"triggers": sorted(stand_ins.triggered), "ran": ran, "received": list(stand_ins.received)})


def serve(job: dict[str, Any], listener: int, is_new: bool, supervisor: Channel, servers: stand_ins.Servers) -> None:
    """Returns when the app's server has ended."""
    setup, canary = job["setup"], job["canary"]
    app_setup.before_start(job, is_new)
    if is_new:
        app_setup.apply_migrations(job.get("migrations", []))
    trace = Trace() if job["is_traced"] else None

    def announce(routes: list[dict[str, str]] | None) -> None:
        app_setup.after_start(job, is_new)
        # Off until here, since collecting during imports only slows the first request.
        gc.freeze()
        gc.enable()
        supervisor.send({"routes": routes})
        threading.Thread(target=report, args=(job, trace, supervisor), daemon=True).start()

    if job["listens_on_port"]:
        # Before any thread, since it forks.
        server = launch.start(job)
        threading.settrace(None)
        stand_ins.start(servers, job, canary)
        announce(None)
        threading.Thread(target=connections.hand_out, args=(listener, job), daemon=True).start()
        os.waitpid(server, 0)
    else:
        from . import flask_server

        stand_ins.start(servers, job, canary)
        app = flask_server.load(setup["entry"])
        announce(flask_server.routes(app) if trace else None)
        flask_server.run(app, listener, job)
