"""Runs the system's tools, a few at a time."""

import subprocess
from pathlib import Path
from threading import BoundedSemaphore

SECONDS = 8
slots = BoundedSemaphore(4)


class ToolFailed(Exception):
    pass


def output_of(command: list[str], folder: Path, accept: tuple[int, ...] = (0,)) -> str:
    try:
        with slots:
            done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=SECONDS)
    except (subprocess.TimeoutExpired, ValueError) as error:
        raise ToolFailed(command[0]) from error
    if done.returncode not in accept:
        raise ToolFailed(command[0])
    return done.stdout.decode(errors="replace")
