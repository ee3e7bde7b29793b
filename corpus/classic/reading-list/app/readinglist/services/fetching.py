from typing import Any

import requests
from requests.adapters import HTTPAdapter

from .deadlines import Deadline, TimedConnection, TimedTLSConnection

FETCH_SECONDS = 10
OPENING_BYTES = 64 * 1024
REFUSED_HOSTS = {"localhost", "localhost.localdomain", "ip6-localhost", "127.0.0.1", "0.0.0.0", "::1"}
REFUSED_ENDINGS = (".localhost", ".local", ".lan", ".home.arpa")


def check_host(host: str) -> str:
    name = host.lower().rstrip(".")
    if name in REFUSED_HOSTS or name.endswith(REFUSED_ENDINGS):
        raise ValueError(f"{host} is not a public site")
    return name


class SiteAdapter(HTTPAdapter):
    """Chooses the host to connect to, for the first request and for each redirect."""

    def __init__(self, deadline: Deadline) -> None:
        super().__init__()
        self.deadline = deadline

    def get_connection_with_tls_context(self, *args: Any, **options: Any) -> Any:
        pool: Any = super().get_connection_with_tls_context(*args, **options)
        pool.ConnectionCls = TimedTLSConnection if pool.scheme == "https" else TimedConnection
        pool.conn_kw["deadline"] = self.deadline
        return pool

    def build_connection_pool_key_attributes(
        self, request: requests.PreparedRequest, verify: Any, cert: Any = None
    ) -> tuple[dict[str, Any], dict[str, Any]]:
        target, options = super().build_connection_pool_key_attributes(request, verify, cert)
        target["host"] = check_host(target["host"] or "")
        return target, options


def skip_redirect_body(response: requests.Response, **options: Any) -> None:
    if response.is_redirect:
        response.close()


def page_opening(url: str) -> str:
    with Deadline(FETCH_SECONDS) as deadline, requests.Session() as session:
        session.trust_env = False
        session.max_redirects = 4
        session.headers["User-Agent"] = "LongReads/1.2"
        session.mount("http://", SiteAdapter(deadline))
        session.mount("https://", SiteAdapter(deadline))
        with session.get(url, timeout=4, stream=True, hooks={"response": skip_redirect_body}) as response:
            response.raise_for_status()
            opening = b""
            for chunk in response.iter_content(4096):
                opening += chunk
                if len(opening) >= OPENING_BYTES:
                    break
    return opening.decode("utf-8", "replace")
