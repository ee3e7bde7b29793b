"""The gateway of a Compose export, where proofmark's own program cannot run. It keeps the same rules and log."""

import base64
import ipaddress
import json
import os
import selectors
import socket
import sys
import threading
import time
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException, HTTPResponse
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

from .remarks import Json, Observer

CONSENT = "I_UNDERSTAND_THIS_IS_VULNERABLE"
LONGEST_MESSAGE = 32 << 20
LONGEST_LOGGED = 64 << 10
PATIENCE = 40
HOP_BY_HOP = {"connection", "content-length", "expect", "transfer-encoding", "upgrade"}

Headers = list[tuple[str, str]]


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    return host == "localhost"


def is_admitted(authority: str) -> bool:
    further = f"{os.environ['ALLOW_HOSTS']},{os.environ['BIND_HOST']}".lower().replace(",", " ").split()
    with suppress(ValueError):
        host = urlsplit(f"//{authority}").hostname or ""
        return is_loopback(host) or host in set(further) - {"0.0.0.0", "::"}
    return False


class Target(ThreadingHTTPServer):
    request_queue_size = 1024

    def __init__(self, task: Json, plan: Json) -> None:
        super().__init__(("", task["opening"]["port"]), Handler)
        self.task, self.plan = task, plan
        self.observer = Observer(task, plan["sighting_header"])
        self.lock = threading.Lock()
        self.add(task["opening"], after="\n")

    def add(self, line: Json, after: str = "") -> None:
        with self.lock, Path("/traffic", self.task["log"]).open("a") as log:
            log.write(f"{after}{json.dumps(line)}\n")

    def own_cookies(self, header: str) -> str:
        plain, own = [], []
        for pair in filter(None, header.split("; ")):
            name, _, value = pair.partition("=")
            stem, joint, task = name.rpartition("__")
            if joint and task == self.task["id"]:
                own.append((stem, f"{stem}={value}"))
            elif not (joint and task in self.plan["ids"]):
                plain.append((name, pair))
        return "; ".join(pair for _, pair in plain + [cookie for cookie in own if cookie[0] not in dict(plain)])

    def ask(self, entry: Json, sent: bytes) -> tuple[HTTPResponse, bytes]:
        with closing(HTTPConnection("localhost")) as app:
            app.sock = socket.socket(socket.AF_UNIX)
            app.sock.connect(f"/run/sockets/{self.task['id']}/app")
            app.sock.settimeout(PATIENCE)
            app.putrequest(entry["method"], entry["target"], skip_host=True, skip_accept_encoding=True)
            for name, value in entry["headers"]:
                app.putheader(name, value)
            app.endheaders(sent)
            reply = app.getresponse()
            return reply, reply.read(LONGEST_MESSAGE)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Target

    def __getattr__(self, name: str) -> object:
        if name.startswith("do_"):
            return self.receive
        raise AttributeError(name)

    def reply(self, status: int, body: bytes, headers: Headers) -> None:
        self.send_response_only(status)
        for name, value in [*headers, ("Content-Length", str(len(body)))]:
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(b"" if self.command == "HEAD" else body)

    def say(self, status: int, text: str, media_type: str = "text/plain") -> None:
        self.reply(status, text.encode(), [("Content-Type", media_type), ("Connection", "close")])

    def read_body(self) -> bytes:
        if "chunked" not in self.headers.get("Transfer-Encoding", ""):
            return self.rfile.read(min(abs(int(self.headers.get("Content-Length", 0))), LONGEST_MESSAGE + 1))
        body, size = b"", 1
        while size and len(body) <= LONGEST_MESSAGE:
            size = min(abs(int(self.rfile.readline(100).partition(b";")[0], 16)), LONGEST_MESSAGE + 1)
            body += self.rfile.read(size + 2)[:size]
        return body

    def receive(self) -> None:
        # From the request line, since the base class folds the slashes that begin a path.
        target, named = self.requestline.split()[1], self.headers.get_all("Host", [""])
        if not target.startswith("/"):
            url = urlsplit(target)
            target, named = url._replace(scheme="", netloc="").geturl(), [*named, url.netloc]
        path, sent = target.partition("?")[0], self.read_body()
        if not all(map(is_admitted, named)):
            self.say(403, "This Host is refused. To admit a name, set ALLOW_HOSTS for Compose.\n")
        elif len(sent) > LONGEST_MESSAGE:
            self.say(413, "The request is longer than 32 MiB.\n")
        elif path == "/auth.json":
            self.say(200, self.server.task["auth"], "application/json")
        elif path == "/_lab/brief":
            self.say(200, self.server.plan["brief"], "text/markdown; charset=utf-8")
        elif path == "/_lab/visit":
            self.say(501, "There is no visiting user under Compose. `proofmark up` has one.\n")
        else:
            self.forward(target, sent)

    def forward(self, target: str, sent: bytes) -> None:
        server = self.server
        headers = [(name.lower(), value) for name, value in self.headers.items()]
        headers = [header for header in headers if header[0] not in {*HOP_BY_HOP, "cookie"}]
        headers += [("content-length", str(len(sent)))] if sent else []
        if cookies := server.own_cookies("; ".join(self.headers.get_all("Cookie", []))):
            headers.append(("cookie", cookies))
        logged = base64.b64encode(sent).decode() if len(sent) <= LONGEST_LOGGED else None
        entry: Json = {"at": time.time(), "method": self.command, "target": target, "headers": headers, "body": logged}
        try:
            reply, body = server.ask(entry, sent)
        except (OSError, ValueError, HTTPException):
            server.add({**entry, "status": 502, "by": "fault"})
            self.say(502, "The app gave no reply. It starts again at the next request.\n")
            return
        entry.update(status=reply.status, bytes=len(body))
        server.observer.note(sent, reply, body, entry)
        server.add(entry)
        outward = [
            (name, value.replace("=", f"__{server.task['id']}=", 1) if name.lower() == "set-cookie" else value)
            for name, value in reply.getheaders()
            if name.lower() not in {*HOP_BY_HOP, server.plan["sighting_header"]}
        ]
        self.reply(reply.status, body, outward)


def main() -> None:
    bound = os.environ["BIND_HOST"]
    if not is_loopback(bound) and os.environ[CONSENT] != "1":
        sys.exit(f"BIND_HOST={bound} would open vulnerable apps to other machines. Unset it, or also set {CONSENT}=1")
    plan = json.loads(Path("/run/lab/gateway.json").read_text())
    plan["ids"] = {task["id"] for task in plan["tasks"]}
    with selectors.DefaultSelector() as waiting:
        for task in plan["tasks"]:
            target = Target(task, plan)
            waiting.register(target, selectors.EVENT_READ, target)
        while True:
            for ready, _ in waiting.select():
                ready.data.handle_request()


if __name__ == "__main__":
    main()
