"""Connects the gateway to a server on the sandbox's loopback, by passing it the connected socket. No HTTP passes here.

With the reply in hand, the gateway sends a byte, and is told what has happened inside.
"""

import json
import os
import socket
import threading
from contextlib import suppress
from typing import Any

from . import limits, stand_ins
from .launch import HOST, PORT


def connect(gateway: socket.socket, job: dict[str, Any]) -> None:
    with gateway, suppress(OSError):
        if limits.is_full(job["scratch"]):
            os._exit(1)
        with socket.socket() as app:
            app.connect((HOST, PORT))
            socket.send_fds(gateway, [b"."], [app.fileno()])
        gateway.settimeout(limits.LONGEST_REQUEST)
        try:
            if gateway.recv(1):
                gateway.sendall(json.dumps(stand_ins.take_events(job["marker"])).encode())
        except TimeoutError:
            os._exit(1)


def hand_out(listener: int, job: dict[str, Any]) -> None:
    server = socket.socket(fileno=listener)
    while True:
        gateway, _ = server.accept()
        try:
            threading.Thread(target=connect, args=(gateway, job), daemon=True).start()
        except RuntimeError:
            # The app has used up the sandbox's processes.
            os._exit(1)
