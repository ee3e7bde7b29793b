"""Starts Chromium and speaks its DevTools protocol over a pair of pipes."""

import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

Message = dict[str, Any]

FLAGS = [
    "--headless",
    "--remote-debugging-pipe",
    # It runs inside bubblewrap, where its own sandbox often cannot make the namespaces that it needs.
    "--no-sandbox",
    "--no-zygote",
    "--no-first-run",
    "--no-proxy-server",
    "--disable-gpu",
    "--disable-quic",
    "--disable-dev-shm-usage",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-crash-reporter",
    "--disable-extensions",
    "--disable-sync",
    "--disable-popup-blocking",
    # One process for all frames and windows, so that a page's clock waits for their work too. Origins stay apart.
    "--disable-site-isolation-trials",
    "--disable-features=HttpsUpgrades,HttpsFirstBalancedModeAutoEnable",
    "--no-startup-window",
    "--user-data-dir=/tmp/profile",
]
# Third-party cookies are allowed, as in Chrome. Some builds of Chromium block them.
PREFERENCES = {"profile": {"cookie_controls_mode": 0, "block_third_party_cookies": False}}
PREFERENCES_FILE = Path("/tmp/profile/Default/Preferences")


class DevTools:
    def __init__(self, program: str, *flags: str) -> None:
        PREFERENCES_FILE.parent.mkdir(parents=True, exist_ok=True)
        PREFERENCES_FILE.write_text(json.dumps(PREFERENCES))
        their_input, our_output = os.pipe()
        our_input, their_output = os.pipe()
        # Chromium reads descriptor 3 and writes 4. Either pipe may hold those numbers now, so go by way of high ones.
        moves = [(their_input, 100), (their_output, 101), (100, 3), (101, 4)]
        actions = [(os.POSIX_SPAWN_DUP2, old, new) for old, new in moves]
        os.posix_spawn(program, [program, *FLAGS, *flags], os.environ, file_actions=actions)
        os.close(their_input)
        os.close(their_output)
        self._input = our_input
        self._output = os.fdopen(our_output, "wb")
        self._unread = b""
        self._sent = 0
        self.on_event: Callable[[Message], None] = lambda event: None

    def send(self, method: str, session: str | None = None, **params: object) -> int:
        self._sent += 1
        message: Message = {"id": self._sent, "method": method, "params": params}
        if session:
            message["sessionId"] = session
        self._output.write(json.dumps(message).encode() + b"\0")
        self._output.flush()
        return self._sent

    def receive(self) -> Message:
        while b"\0" not in self._unread:
            more = os.read(self._input, 1 << 16)
            if not more:
                raise EOFError("Chromium stopped")
            self._unread += more
        text, _, self._unread = self._unread.partition(b"\0")
        message: Message = json.loads(text)
        if "method" in message:
            self.on_event(message)
        return message

    def call(self, method: str, session: str | None = None, **params: object) -> Message:
        """The result of a command; empty if it failed, as it does when the page navigates meanwhile."""
        number = self.send(method, session, **params)
        while (message := self.receive()).get("id") != number:
            pass
        result: Message = message.get("result", {})
        return result
