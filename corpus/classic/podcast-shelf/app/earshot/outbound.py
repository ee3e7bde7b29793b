"""Connections to the sites of podcast publishers."""

import socket
from ipaddress import IPv4Address

from urllib3 import HTTPConnectionPool, HTTPSConnectionPool, PoolManager, Retry
from urllib3.connection import HTTPConnection, HTTPSConnection

SECONDS = 6
HOPS = Retry(total=3, connect=0, read=0, respect_retry_after_header=False)


class Line(HTTPConnection):
    def _new_conn(self) -> socket.socket:
        peer = IPv4Address(socket.gethostbyname(self.host))
        if not peer.is_global or peer.is_multicast or self.port not in (80, 443):
            raise ConnectionRefusedError(f"No publisher at {self.host}")
        return socket.create_connection((str(peer), self.port), timeout=SECONDS)


class TlsLine(Line, HTTPSConnection):
    pass


class Lines(HTTPConnectionPool):
    ConnectionCls = Line


class TlsLines(HTTPSConnectionPool):
    ConnectionCls = TlsLine


publishers = PoolManager()
publishers.pool_classes_by_scheme = {"http": Lines, "https": TlsLines}
