import re
from typing import NamedTuple

ADDRESS = re.compile(r"https?://(?P<host>[a-z0-9-]+(?:\.[a-z0-9-]+)+)/[!-\[\]-~]{0,400}")


class NotListed(Exception):
    pass


class Service(NamedTuple):
    domain: str
    about: str
    sample: str


SERVICES = {
    "builds": Service("ci.example.org", "Build and coverage results.", "http://ci.example.org/quillet/main.svg"),
    "releases": Service("index.example", "Versions and download counts.", "http://index.example/v/quillet"),
    "pages": Service(
        "pages.example",
        "Free project sites. Anyone can open one, with their own files and forwarding rules.",
        "http://quillet.pages.example/docs.svg",
    ),
}


def listed(address: str) -> str:
    parts = ADDRESS.fullmatch(address)
    domains = tuple(f".{service.domain}" for service in SERVICES.values())
    if parts is None or not f".{parts['host']}".endswith(domains):
        raise NotListed(address)
    return address
