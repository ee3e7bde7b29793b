"""What the Compose gateway notes of one exchange. It follows `src/live/remarks.rs`; a test compares their logs."""

import json
import re
from http.client import HTTPResponse
from typing import Any
from urllib.parse import parse_qsl, urljoin, urlsplit

ATTACKERS_HOST = "elsewhere.example"
LINK = re.compile(r""" (?:href|src|action)=["']([^"'?#]*)""")
MOST_LINKS = 20_000

Json = dict[str, Any]


def resolve(here: str, link: str) -> tuple[str, str | None]:
    """The link's host, and its path if it stays in the app. Browsers read a backslash as a slash."""
    try:
        url = urlsplit(urljoin(here, re.sub(r"^/{3,}", "//", link.strip().replace("\\", "/"))))
    except ValueError:
        return "", None
    return url.hostname or "", (url.path or "/") if url[:2] == urlsplit(here)[:2] else None


def account(auth: Json, sent: bytes, entry: Json) -> int | None:
    login = auth["login"]
    if not login or entry["method"] != "POST" or entry["target"].partition("?")[0] != login["path"]:
        return None
    try:
        fields = dict(parse_qsl(sent.decode())) if login["kind"] == "form" else dict(json.loads(sent))
    except (ValueError, TypeError):
        return None
    if entry["status"] // 100 != (3 if login["kind"] == "form" else 2) or entry.get("redirect") == login["path"]:
        return None
    given = {"username": fields.get(login["username_field"]), "password": fields.get(login["password_field"])}
    return auth["accounts"].index(given) if given in auth["accounts"] else None


class Observer:
    def __init__(self, task: Json, sighting_header: str) -> None:
        self.task = task
        self.sighting_header = sighting_header
        self.links_logged: set[tuple[str, str]] = set()

    def note(self, sent: bytes, reply: HTTPResponse, body: bytes, entry: Json) -> None:
        triggers = reply.headers.get_all(self.sighting_header, [])
        text, canary = body.decode("latin-1"), self.task["canary"].lower()
        asked = f"{entry['target']}{entry['headers']}{sent.decode('latin-1')}"
        if canary in f"{reply.headers}{text}".lower() and canary not in asked.lower():
            triggers.append("revealed")
        here = f"http://{dict(entry['headers'])['host']}{entry['target']}"
        if 300 <= reply.status < 400 and "location" in reply.headers:
            host, entry["redirect"] = resolve(here, reply.headers["location"])
            if f".{host}".endswith(f".{ATTACKERS_HOST}") or host in self.task["outside"]:
                triggers.append("sent_outside")
        entry.update(triggers=triggers, account=account(json.loads(self.task["auth"]), sent, entry))
        if reply.status // 100 == 2 and reply.headers.get_content_type() == "text/html":
            page = urlsplit(here).path
            new = [link for link in dict.fromkeys(LINK.findall(text)) if (page, link) not in self.links_logged]
            if len(self.links_logged) < MOST_LINKS:
                self.links_logged.update((page, link) for link in new)
                entry["links"] = [path for link in new if (path := resolve(here, link)[1])]
