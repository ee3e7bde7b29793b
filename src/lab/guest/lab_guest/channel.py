"""The line to proofmark: JSON, a line each way, on the socket given as standard output."""

import json
import os
import socket
import sys
from typing import Any


class Channel:
    def __init__(self) -> None:
        self._socket = socket.socket(fileno=os.dup(1))
        self._stream = self._socket.makefile("rw", encoding="utf-8")
        # Whatever else is printed goes to the log.
        os.dup2(2, 1)

    def fileno(self) -> int:
        return self._socket.fileno()

    def question(self) -> Any:
        return json.loads(self._stream.readline() or sys.exit(0))

    def answer(self, value: object) -> None:
        self._stream.write(json.dumps(value) + "\n")
        self._stream.flush()
