"""Gives an app one life after another in its sandbox: each a new process, with nothing left of the one before.

Libraries are imported once, here, since that is most of the cost of a start. No code of the app runs in this process.
"""

import gc
import importlib
import os
import re
import resource
import shutil
import signal
import sys
import traceback
from contextlib import suppress
from pathlib import Path

from . import serve, surroundings
from .channel import Channel

LIMITS = {
    resource.RLIMIT_DATA: 1 << 30,
    resource.RLIMIT_NPROC: 256,
    resource.RLIMIT_FSIZE: 64 << 20,
    resource.RLIMIT_CORE: 0,
}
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


def clear(folders: list[str]) -> None:
    # Every process of the sandbox but this one and its first.
    with suppress(ProcessLookupError):
        os.kill(-1, signal.SIGKILL)
    for path in [path for folder in folders for path in Path(folder).iterdir()]:
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink()


def main() -> None:
    for limit, most in LIMITS.items():
        resource.setrlimit(limit, (most, most))
    listener = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    channel = Channel()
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
        clear(job["scratch"])
        channel.answer("ready")
