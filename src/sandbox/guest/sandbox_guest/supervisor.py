"""Starts one app, and starts it again whenever it has ended or proofmark asks.

No code of the app runs here, but for the modules that a proof of a codebase preloads.
This process holds the listening socket, so a connection that comes between two starts waits and is not lost.
"""

import gc
import importlib
import json
import os
import re
import select
import socket
import subprocess
import sys
import traceback
from contextlib import suppress
from pathlib import Path
from typing import Any

from . import limits, stand_ins
from .channel import Channel

SAVED = "/run/saved.tar"
IMPORT = re.compile(r"^(?:from|import) (\w[\w.]*)", re.MULTILINE)
SERVER_LIBRARIES = {
    "flask": [f"{__package__}.flask_server"],
    "wsgi": ["werkzeug.serving"],
    "asgi": ["uvicorn", "uvicorn.protocols.http.auto", "anyio._backends._asyncio"],
}


def import_libraries(job: dict[str, Any]) -> None:
    """Imports are most of a start, so an app that will start often has them made once."""
    for name in [f"{__package__}.serve", *SERVER_LIBRARIES.get(job["setup"]["server"], [])]:
        importlib.import_module(name)
    if os.path.exists(job["seeded_data"]):
        preload(job)
    else:
        import_what_the_app_imports()
    gc.freeze()


def preload(job: dict[str, Any]) -> None:
    """A codebase names the modules itself. They may read its settings and its data."""
    from . import app_setup

    if modules := job["setup"].get("preload"):
        app_setup.before_start(job, is_new=True)
        sys.path.insert(0, str(app_setup.APP))
        for name in modules:
            importlib.import_module(name)
        limits.empty(job["scratch"])


def import_what_the_app_imports() -> None:
    app_modules = {path.stem for path in Path("/app").iterdir()}
    for source in Path("/app").rglob("*.py"):
        for name in IMPORT.findall(source.read_text(errors="replace")):
            # The app's own import will fail again, and say why.
            with suppress(Exception):
                if name.partition(".")[0] not in app_modules:
                    importlib.import_module(name)


class Supervisor:
    def __init__(self, job: dict[str, Any], listener: int) -> None:
        self.job = job
        self.listener = listener
        self.servers = stand_ins.prepare(job)
        self.has_data = any(Path("/data").iterdir())
        self.has_libraries = False
        # To the app's process, while there is one.
        self.app: Channel | None = None
        self.is_loaded = False
        # Since the last restart. What the app had run and triggered ended with it.
        self.has_ended = False

    def start(self) -> None:
        ours, theirs = socket.socketpair()
        if os.fork() == 0:
            try:
                # Imported only now, so that an idle sandbox stays small.
                from .serve import serve

                ours.close()
                serve(self.job, self.listener, not self.has_data, Channel(theirs), self.servers)
            except BaseException:
                traceback.print_exc()
            os._exit(1)
        theirs.close()
        self.app, self.is_loaded = Channel(ours), False

    def stop(self) -> None:
        limits.kill_others()
        if self.app:
            with suppress(OSError):
                self.app.close()
        self.app = None

    def hear_app(self) -> Any:
        """The app's next message, of which the first says that it has loaded. None when it has ended."""
        with suppress(OSError, ValueError):
            if self.app and (message := self.app.receive()):
                self.is_loaded = True
                return message
        self.stop()
        if not (self.is_loaded or self.has_data):
            sys.exit("the app does not start")
        # Data that fills the disk, or that the app cannot start with, would keep it down for good.
        self.has_data, self.has_ended = self.is_loaded and not limits.is_full(self.job["scratch"]), True
        if not self.has_data:
            limits.empty(self.job["scratch"])
        return None

    def restart(self, secrets: dict[str, Any]) -> Any:
        """A new process, with no data and another canary."""
        self.stop()
        limits.empty(self.job["scratch"])
        if not self.has_libraries:
            import_libraries(self.job)
        self.job.update(secrets)
        self.has_libraries, self.has_data, self.has_ended = True, False, False
        self.start()
        return self.hear_app()

    def observe(self) -> Any:
        if not self.app or self.has_ended:
            return None
        with suppress(OSError):
            self.app.send("observe")
        seen = self.hear_app()
        # The app's own process reports, and a patch could silence it.
        if seen and stand_ins.was_written(self.job["marker"]) and "marker_written" not in seen["triggers"]:
            seen["triggers"].append("marker_written")
        return seen

    def serve_until(self, *interrupts: Channel) -> None:
        """Returns when one of `interrupts` has something to read."""
        while True:
            awaited: list[Any] = [self.app or self.listener]
            if select.select([*awaited, *interrupts], [], [])[0] != awaited:
                return
            if self.app:
                self.hear_app()
            else:
                self.start()


def main() -> None:
    """In a sandbox. After the job come commands: to restart, to observe, and last to save the data as an archive."""
    limits.set_limits()
    listener, channel = limits.take_listener(), Channel.to_proofmark()
    job = channel.receive()
    if os.path.exists(SAVED) and subprocess.call(["tar", "-C", "/", "--no-overwrite-dir", "-xf", SAVED]) != 0:
        limits.empty(job["scratch"])
    supervisor = Supervisor(job, listener)
    channel.send("ready")
    while True:
        supervisor.serve_until(channel)
        match channel.receive():
            case {"restart": secrets}:
                channel.send(supervisor.restart(secrets))
            case "observe":
                channel.send(supervisor.observe())
            case "save":
                break
            case _:
                return
    supervisor.stop()
    channel.send("saving")
    if not limits.is_full(job["scratch"]):
        subprocess.call(["tar", "-C", "/", "-cf", "-", "data", "tmp"], stdout=channel.fileno())


def main_in_container() -> None:
    job = json.loads(Path("/run/job.json").read_text())
    Supervisor(job, limits.listen_in_container().detach()).serve_until()


if __name__ == "__main__":
    main_in_container()
