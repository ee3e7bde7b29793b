"""The limits of an app's sandbox, and clearing it between starts of the app."""

import os
import resource
import shutil
import signal
import socket
import time
from contextlib import suppress
from pathlib import Path

LONGEST_REQUEST = 30
LIMITS = {
    resource.RLIMIT_DATA: 1 << 30,
    resource.RLIMIT_NPROC: 256,
    resource.RLIMIT_FSIZE: 64 << 20,
    resource.RLIMIT_CORE: 0,
}


def set_limits() -> None:
    for limit, most in LIMITS.items():
        resource.setrlimit(limit, (most, most))


def take_listener() -> int:
    """The socket to serve on, which comes as standard input."""
    listener = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    return listener


def listen_in_container() -> socket.socket:
    """The socket to serve on, in the volume that this container shares with the gateway."""
    address = Path("/run/socket/listener")
    address.unlink(missing_ok=True)
    listener = socket.socket(socket.AF_UNIX)
    listener.bind(str(address))
    listener.listen(1024)
    return listener


def kill_others() -> None:
    """Every process of the sandbox but this one and its first. It returns when they are gone, and their ports free."""
    with suppress(ProcessLookupError):
        while True:
            os.kill(-1, signal.SIGKILL)
            with suppress(ChildProcessError):
                os.waitpid(-1, os.WNOHANG)
            time.sleep(0.002)


def empty(folders: list[str]) -> None:
    for path in [path for folder in folders for path in Path(folder).iterdir()]:
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink()


def is_full(folders: list[str]) -> bool:
    return any(room.f_bavail < 16 or room.f_favail == 0 for room in map(os.statvfs, folders))
