"""Notes which functions of an app run, and which of its other files it opens."""

import ctypes
import json
import os
import socket
import struct
import sys
import threading
from contextlib import suppress
from pathlib import Path
from types import CodeType, FrameType

from .app_setup import APP

# An app appends `file:line` here, or its tracer answers on the socket.
NOTES = Path("/tmp/.ran")
TRACER_SOCKET = "/tmp/.ran.sock"
WHOLE_FILE = 0
IN_OPEN = 0x20
EVENT = struct.Struct("iIII")
PREFIX = f"{APP}/"

noted: set[tuple[str, int]] = set()


def note(code: CodeType) -> None:
    if code.co_filename.startswith(PREFIX) and (place := (code.co_filename, code.co_firstlineno)) not in noted:
        with NOTES.open("a") as notes:
            notes.write(f"{place[0]}:{place[1]}\n")
        noted.add(place)


def note_call(frame: FrameType, event: str, argument: object) -> None:
    note(frame.f_code)


def note_calls_in_every_thread() -> None:
    """Python 3.12 can report only the first call of each function, which costs a large app far less."""
    if sys.version_info >= (3, 12):

        def note_once(code: CodeType, offset: int) -> object:
            note(code)
            return sys.monitoring.DISABLE

        threading.settrace(None)
        tool, start = sys.monitoring.COVERAGE_ID, sys.monitoring.events.PY_START
        sys.monitoring.use_tool_id(tool, "trace")
        sys.monitoring.register_callback(tool, start, note_once)
        sys.monitoring.set_events(tool, start)
    else:
        sys.settrace(note_call)


def ask_tracer() -> dict[str, list[int]]:
    """Each script that the app has loaded, with the first line of each function that ran."""
    with suppress(FileNotFoundError, ConnectionError), socket.socket(socket.AF_UNIX) as tracer:
        tracer.settimeout(60)
        tracer.connect(TRACER_SOCKET)
        return json.loads(tracer.makefile().read() or "{}")
    return {}


class Trace:
    def __init__(self) -> None:
        threading.settrace(note_call)
        libc = ctypes.CDLL(None, use_errno=True)
        self.events = libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)
        if self.events < 0:
            raise OSError(ctypes.get_errno(), "cannot watch the app's files; raise fs.inotify.max_user_instances")
        folders = [folder for folder, _, _ in os.walk(APP)]
        self.folders = {libc.inotify_add_watch(self.events, folder.encode(), IN_OPEN): folder for folder in folders}
        self.opened: set[str] = set()

    def read_events(self) -> None:
        with suppress(BlockingIOError):
            while events := os.read(self.events, 1 << 16):
                while events:
                    watch, _, _, length = EVENT.unpack_from(events)
                    name, events = events[EVENT.size : EVENT.size + length], events[EVENT.size + length :]
                    self.opened.add(os.path.join(self.folders.get(watch, ""), os.fsdecode(name.rstrip(b"\0"))))

    def ran(self) -> list[tuple[str, int]]:
        self.read_events()
        scripts = ask_tracer()
        notes = (line.rpartition(":") for line in (NOTES.read_text().splitlines() if NOTES.exists() else []))
        places = {(file, int(line)) for file, _, line in notes if line.isdigit()}
        places |= {(file, line) for file, lines in scripts.items() for line in lines}
        places |= {(file, WHOLE_FILE) for file in self.opened if file not in scripts}
        return sorted((file.removeprefix(PREFIX), line) for file, line in places)
