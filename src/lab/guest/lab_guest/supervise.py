"""Gives an app one life after another in its sandbox: each a new process, with nothing left of the one before.

Libraries are imported once, here, since that is most of the cost of a start. No code of the app runs in this process.
"""

import gc
import importlib
import os
import re
import sys
import traceback
from contextlib import suppress
from pathlib import Path

from . import confine, serve, surroundings
from .channel import Channel

IMPORT = re.compile(r"^(?:from|import) (\w[\w.]*)", re.MULTILINE)


def import_libraries() -> None:
    app = Path(serve.APP)
    own = {path.stem for path in app.iterdir()}
    for source in app.rglob("*.py"):
        for name in IMPORT.findall(source.read_text(errors="replace")):
            # The app's own import will fail again, and say why.
            with suppress(Exception):
                if name.partition(".")[0] not in own:
                    importlib.import_module(name)


def main() -> None:
    confine.set_limits()
    listener, channel = confine.take_listener(), Channel()
    job = channel.question()
    servers = surroundings.prepare(job)
    import_libraries()
    gc.freeze()
    gc.enable()
    channel.answer("ready")
    while True:
        canary = channel.question()
        if (life := os.fork()) == 0:
            try:
                surroundings.start(servers, job, canary)
                serve.live(job, canary, listener, channel)
            except BaseException:
                traceback.print_exc()
                os._exit(1)
            os._exit(0)
        if os.waitpid(life, 0)[1] != 0:
            sys.exit(1)
        confine.kill_others()
        confine.empty(job["scratch"])
        channel.answer("ready")
