"""Connections to the sites of podcast publishers."""

import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from ipaddress import IPv4Address
from threading import Timer
from time import monotonic
from typing import Any
from urllib.parse import urljoin

from urllib3 import PoolManager
from urllib3.connection import HTTPConnection, HTTPSConnection

SECONDS = 15
HOPS = 3


class Line(HTTPConnection):
    def __init__(self, *args: Any, wire: socket.socket, **options: Any) -> None:
        super().__init__(*args, **options)
        self.wire = wire

    def _new_conn(self) -> socket.socket:
        return self.wire.dup()


class TlsLine(Line, HTTPSConnection):
    pass


def hang_up(wire: socket.socket) -> None:
    with suppress(OSError):
        wire.shutdown(socket.SHUT_RDWR)


@contextmanager
def call(peer: tuple[str, int], until: float) -> Iterator[socket.socket]:
    with socket.create_connection(peer, timeout=max(until - monotonic(), 0.001)) as wire:
        timer = Timer(until - monotonic(), hang_up, [wire])
        timer.start()
        try:
            yield wire
        finally:
            timer.cancel()
            timer.join()
    if monotonic() >= until:
        raise TimeoutError("The publisher took too long")


class Caller:
    def peer(self, host: str, port: int) -> tuple[str, int]:
        return socket.gethostbyname(host), port

    def fetch(self, address: str, limit: int) -> tuple[bytes, str | None]:
        until = monotonic() + SECONDS
        for _ in range(HOPS + 1):
            pools = PoolManager(timeout=SECONDS, retries=False)
            pool = pools.connection_from_url(address)
            pool.ConnectionCls = TlsLine if pool.scheme == "https" else Line
            with pools, call(self.peer(pool.host, pool.port or 80), until) as wire:
                pool.conn_kw["wire"] = wire
                with pools.request("GET", address, redirect=False, preload_content=False) as reply:
                    onward = reply.get_redirect_location()
                    if not onward:
                        return reply.read(limit), reply.headers.get("Content-Type")
            address = urljoin(address, onward)
        raise ConnectionError("The publisher has moved too often")


class PublisherCaller(Caller):
    def peer(self, host: str, port: int) -> tuple[str, int]:
        found = IPv4Address(super().peer(host, port)[0])
        if not found.is_global or found.is_multicast or port not in (80, 443):
            raise ConnectionRefusedError(f"No publisher at {host}")
        return str(found), port
