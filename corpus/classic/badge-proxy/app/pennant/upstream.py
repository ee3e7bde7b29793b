import time

import requests

from . import services
from .badge import Badge

LARGEST = 128 * 1024
MOST_HOPS = 4
PICTURE_TYPES = {"image/svg+xml", "image/png", "image/gif", "image/webp"}


class Unavailable(Exception):
    pass


def as_badge(reply: requests.Response) -> Badge:
    body = b""
    for piece in reply.iter_content(8192):
        body += piece
        if len(body) > LARGEST:
            raise Unavailable(reply.url)
    if reply.status_code != 200:
        raise Unavailable(reply.url)
    kind = reply.headers.get("Content-Type", "").partition(";")[0].strip().lower()
    return Badge(kind if kind in PICTURE_TYPES else "application/octet-stream", body, time.time())


def skip_redirect_body(reply: requests.Response, **_: object) -> None:
    if reply.is_redirect:
        reply.close()


def retrieve(address: str) -> Badge:
    with requests.Session() as client:
        client.headers.update({"User-Agent": "Pennant/2", "Accept": "image/*"})
        client.hooks["response"].append(skip_redirect_body)
        client.max_redirects = MOST_HOPS
        try:
            reply = client.get(services.listed(address), timeout=4, stream=True)
            return as_badge(reply)
        except (requests.RequestException, ValueError) as error:
            raise Unavailable(address) from error
