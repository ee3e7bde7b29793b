"""Opens pages of the app in Chromium and reports what happened in them."""

import gc
import json
import os
import socket
import threading
import time
import traceback
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import urlsplit

from . import limits
from .channel import Channel
from .devtools import DevTools, Message

APP_HOST = "127.0.0.1"
PAUSE = "new Promise(done => setTimeout(() => done(document.readyState), 60))"
LONGEST_SETTLING = 30
# Pauses without a request after which a page is done. Another site's page may wait for a frame or a window first.
QUIET, QUIET_ELSEWHERE = 2, 20
# Every app has the same origin, so none may find what another has stored.
STORAGE = "local_storage,indexeddb,cache_storage,service_workers"


class Elsewhere(BaseHTTPRequestHandler):
    """Every host but the app."""

    page: str | None = None
    first_host: str | None = None

    def do_GET(self) -> None:
        # Cookies know no ports, so a page on the app's host would read the canary of a visit that began elsewhere.
        host = urlsplit(f"//{self.headers['Host']}").hostname
        page = Elsewhere.page if host != APP_HOST or Elsewhere.first_host == APP_HOST else None
        body = (page or "Not found").encode()
        self.send_response(200 if page else 404)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


class Tab:
    def __init__(self, tools: DevTools, origin: str) -> None:
        self.tools = tools
        self.origin = origin
        # The session and the target of each window that the page has opened.
        self.windows: dict[str, str] = {}
        self.target = tools.call("Target.createTarget", url="about:blank")["targetId"]
        self.session = tools.call("Target.attachToTarget", targetId=self.target, flatten=True)["sessionId"]
        self.status = 0
        self.dialogs: list[str] = []
        self.documents: list[str] = []
        self.requests = 0
        self.loading: set[str] = set()
        tools.on_event = self.note
        self.call("Page.enable")
        self.call("Network.enable")
        self.call("Network.setCacheDisabled", cacheDisabled=True)
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)

    def call(self, method: str, **params: object) -> Message:
        return self.tools.call(method, self.session, **params)

    def is_main_document(self, params: Message) -> bool:
        return params.get("type") == "Document" and params.get("frameId") == self.target

    def note(self, event: Message) -> None:
        method, params, session = event["method"], event["params"], event.get("sessionId")
        if method == "Target.attachedToTarget" and params["waitingForDebugger"]:
            self.windows[params["sessionId"]] = params["targetInfo"]["targetId"]
            self.tools.send("Page.enable", params["sessionId"])
            self.tools.send("Network.enable", params["sessionId"])
            self.tools.send("Network.setCacheDisabled", params["sessionId"], cacheDisabled=True)
            self.tools.send("Runtime.runIfWaitingForDebugger", params["sessionId"])
        elif session != self.session and session not in self.windows:
            return
        elif method == "Page.javascriptDialogOpening":
            self.dialogs.append(params["message"])
            self.tools.send("Page.handleJavaScriptDialog", session, accept=True)
        elif method == "Network.requestWillBeSent":
            self.requests += 1
            if self.is_main_document(params):
                self.documents.append(params["request"]["url"])
            # A window that closes itself never finishes its requests.
            if session == self.session:
                self.loading.add(params["requestId"])
        elif method in ("Network.loadingFinished", "Network.loadingFailed"):
            self.loading.discard(params["requestId"])
        elif method == "Network.responseReceived" and self.is_main_document(params):
            self.status = params["response"]["status"]

    def evaluate(self, script: str) -> Any:
        reply = self.call(
            "Runtime.evaluate", expression=script, awaitPromise=True, returnByValue=True, userGesture=True
        )
        return reply.get("result", {}).get("value")

    def settle(self) -> None:
        """Waits on the page's own clock, so that a busy machine gives the same answer as an idle one."""
        deadline = time.monotonic() + LONGEST_SETTLING
        quiet = 0
        while (
            quiet < (QUIET_ELSEWHERE if Elsewhere.page and not self.dialogs else QUIET) and time.monotonic() < deadline
        ):
            requests = self.requests
            # A page that forbids scripts runs no timer either.
            state = self.evaluate(PAUSE if self.evaluate("origin") != "null" else "document.readyState")
            quiet = quiet + 1 if state == "complete" and not self.loading and requests == self.requests else 0

    def watch_windows(self, is_on: bool) -> None:
        self.tools.call("Target.setAutoAttach", autoAttach=is_on, waitForDebuggerOnStart=is_on, flatten=True)

    def visit(self, url: str, page: str | None, cookies: list[Message], click: str | None) -> dict[str, object]:
        Elsewhere.page, Elsewhere.first_host = page, urlsplit(url).hostname
        self.watch_windows(True)
        self.call("Network.clearBrowserCookies")
        self.call("Storage.clearDataForOrigin", origin=self.origin, storageTypes=STORAGE)
        for cookie in cookies:
            self.call("Network.setCookie", url=self.origin, **cookie)
        opened = self.call("Page.navigate", url=url)
        self.settle()
        clicked = True
        if click:
            clicked = self.evaluate(
                f"(found => (found?.click(), !!found))(document.querySelector({json.dumps(click)}))"
            )
            self.settle()
        origin, html = self.evaluate("[location.origin, document.documentElement.outerHTML]") or ["", ""]
        for target in [*self.windows.values(), self.target]:
            self.tools.call("Target.closeTarget", targetId=target)
        self.watch_windows(False)
        return {
            "status": self.status,
            "html": html,
            "origin": origin,
            "dialogs": self.dialogs,
            "documents": self.documents,
            "clicked": clicked is not False,
            "error": None if self.documents else opened.get("errorText", "it made no request"),
        }


def serve_visits(channel: Channel) -> None:
    job = channel.receive()
    # The gateway serves the app on this socket, which is the browser's only way out.
    with socket.create_server((APP_HOST, job["port"]), backlog=64) as listener:
        socket.send_fds(channel.socket, [b"."], [listener.fileno()])
    elsewhere = ThreadingHTTPServer(("127.0.0.1", job["other_port"]), Elsewhere)
    threading.Thread(target=elsewhere.serve_forever, daemon=True).start()
    tools = DevTools(job["program"], f"--host-resolver-rules=MAP * 127.0.0.1:{job['other_port']}, EXCLUDE 127.0.0.1")
    channel.send(tools.call("Browser.getVersion"))
    while visit := channel.receive():
        channel.send(Tab(tools, f"http://{APP_HOST}:{job['port']}").visit(**visit))


def main() -> None:
    gc.enable()
    serve_visits(Channel.to_proofmark())


def main_in_container() -> None:
    """Each connection gets a new browser, with nothing left of the one before."""
    listener = limits.listen_in_container()
    while True:
        with listener.accept()[0] as gateway:
            if (child := os.fork()) == 0:
                try:
                    serve_visits(Channel(gateway))
                except BaseException:
                    traceback.print_exc()
                os._exit(0)
        os.waitpid(child, 0)
        limits.kill_others()
        limits.empty(["/tmp"])


if __name__ == "__main__":
    main_in_container()
