import contextlib
import socket
import threading
from typing import Any

from urllib3.connection import HTTPConnection, HTTPSConnection


class Deadline:
    """Shuts down the sockets of one fetch when its time is up."""

    def __init__(self, seconds: float) -> None:
        self.sockets: list[socket.socket] = []
        self.passed = False
        self.timer = threading.Timer(seconds, self.expire)

    def __enter__(self) -> "Deadline":
        self.timer.start()
        return self

    def __exit__(self, *error: object) -> None:
        self.timer.cancel()
        self.timer.join()
        for sock in self.sockets:
            sock.close()
        if self.passed:
            raise TimeoutError("The site was too slow")

    def watch(self, sock: socket.socket) -> socket.socket:
        self.sockets.append(sock.dup())
        if self.passed:
            self.expire()
        return sock

    def expire(self) -> None:
        self.passed = True
        for sock in self.sockets:
            with contextlib.suppress(OSError):
                sock.shutdown(socket.SHUT_RDWR)


class TimedConnection(HTTPConnection):
    def __init__(self, *args: Any, deadline: Deadline, **options: Any) -> None:
        super().__init__(*args, **options)
        self.deadline = deadline

    def _new_conn(self) -> socket.socket:
        return self.deadline.watch(super()._new_conn())


class TimedTLSConnection(TimedConnection, HTTPSConnection):
    pass
