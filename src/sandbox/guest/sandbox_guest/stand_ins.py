"""The stand-in internal service, public sites and callback server. All live on the sandbox's own loopback."""

import fcntl
import glob
import os
import socket
import struct
import threading
from collections import deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import urlsplit

LONGEST_KEPT = 1 << 16
# What one reply tells the gateway must fit in a header.
LONGEST_TOLD, MOST_TOLD = 4096, 4
SIOCSIFADDR = 0x8916
CAPABILITY_VERSION_3 = 0x20080522

Servers = list[ThreadingHTTPServer]

internal_service_called = threading.Event()
# The host and the text of the latest requests to the sites.
received: deque[tuple[str, str]] = deque(maxlen=100)
# Those that the gateway has not been told of.
outgoing: deque[dict[str, str]] = deque(maxlen=100)
# All that has been triggered since the app started.
triggered: set[str] = set()
taking = threading.Lock()


def take_triggers(marker: str) -> list[str]:
    """What has been triggered since the last call."""
    seen = []
    with taking:
        if internal_service_called.is_set():
            internal_service_called.clear()
            seen.append("internal_service_called")
        if os.path.lexists(marker):
            # It may be a folder, so it is moved aside and not deleted.
            os.rename(marker, f"{marker}-{os.urandom(8).hex()}")
            seen.append("marker_written")
        triggered.update(seen)
    return seen


def was_written(marker: str) -> bool:
    """Whether the marker is there, or `take_triggers` has moved it aside."""
    return os.path.lexists(marker) or bool(glob.glob(f"{marker}-{'[0-9a-f]' * 16}"))


def take_events(marker: str) -> dict[str, list[Any]]:
    """For the gateway: what has been triggered and sent out since the last call."""
    with taking:
        sent = [outgoing.popleft() for _ in range(min(len(outgoing), MOST_TOLD))]
    return {"triggers": take_triggers(marker), "outgoing": sent}


def note_outgoing(host: str, head: str, body: str) -> None:
    received.append((host, f"{head}{body}\n"))
    outgoing.append({"host": host[:255], "head": head[:LONGEST_TOLD], "body": body[:LONGEST_TOLD]})


def add_address(address: str) -> None:
    request = struct.pack("16sH2x4s16x", b"lo:1", socket.AF_INET, socket.inet_aton(address))
    with socket.socket() as handle:
        fcntl.ioctl(handle, SIOCSIFADDR, request)


def drop_capabilities() -> None:
    """Capabilities belong to a thread, so this must come before any other thread starts."""
    import ctypes

    header = (ctypes.c_uint32 * 2)(CAPABILITY_VERSION_3, 0)
    if ctypes.CDLL(None, use_errno=True).capset(header, (ctypes.c_uint32 * 6)()) != 0:
        raise OSError(ctypes.get_errno(), "cannot drop capabilities")


def prepare(job: dict[str, Any]) -> Servers:
    """Does all that needs a capability, and then gives them up."""
    # Many requests may come at once, and one that finds the queue full waits a second.
    ThreadingHTTPServer.request_queue_size = 64
    ports = [job["internal_port"], job["callback_port"]]
    servers = [ThreadingHTTPServer(("", port), BaseHTTPRequestHandler) for port in ports]
    if job["setup"]["sites"]:
        add_address(job["site_address"])
        servers.append(ThreadingHTTPServer(("", 80), BaseHTTPRequestHandler))
        drop_capabilities()
    return servers


def start(servers: Servers, job: dict[str, Any], canary: str) -> None:
    sites = {urlsplit(site["url"])[1:3]: site for site in job["setup"]["sites"]}

    class Handler(BaseHTTPRequestHandler):
        def respond(self) -> None:
            sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))[:LONGEST_KEPT].decode(errors="replace")
            (address, port), head = self.connection.getsockname(), f"{self.requestline}\n{self.headers}"
            page: dict[str, Any]
            if port == job["callback_port"]:
                note_outgoing(job["callback_host"], head, sent)
                page = {"status": 200, "headers": {}, "body": "<title>Received</title>"}
            elif address == job["site_address"]:
                wanted = (self.headers.get("Host", "").removesuffix(":80"), urlsplit(self.path).path)
                note_outgoing(wanted[0], head, sent)
                page = sites.get(wanted, {"status": 404, "headers": {}, "body": "Not found"})
            else:
                internal_service_called.set()
                page = {"status": 200, "headers": {}, "body": f"<title>{canary}</title>"}
            body = page["body"].encode()
            self.send_response(page["status"] or 200)
            headers = {"Content-Type": "text/html; charset=utf-8", **page["headers"]}
            for name, value in {**headers, "Content-Length": str(len(body))}.items():
                self.send_header(name, value)
            self.end_headers()
            if self.command != "HEAD":
                self.wfile.write(body)

        do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = respond

    for server in servers:
        server.RequestHandlerClass = Handler
        threading.Thread(target=server.serve_forever, daemon=True).start()
