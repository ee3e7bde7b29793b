"""A line of JSON each way, on a socket."""

import json
import os
import socket
from typing import Any


class Channel:
    def __init__(self, line: socket.socket) -> None:
        self.socket = line
        self._stream = line.makefile("rw", encoding="utf-8")

    @classmethod
    def to_proofmark(cls) -> "Channel":
        """On the socket given as standard output. Whatever else is printed goes to the log."""
        channel = cls(socket.socket(fileno=os.dup(1)))
        os.dup2(2, 1)
        return channel

    def fileno(self) -> int:
        return self.socket.fileno()

    def receive(self) -> Any:
        """None when the other end has closed."""
        return json.loads(self._stream.readline() or "null")

    def send(self, value: object) -> None:
        self._stream.write(json.dumps(value) + "\n")
        self._stream.flush()

    def close(self) -> None:
        self._stream.close()
        self.socket.close()
