"""Pennant relays README badges, so that badge services do not see who reads a project's page."""

from os import environ
from pathlib import Path

from flask import Flask, Response
from flask.typing import RouteCallable

from .disk import DiskCache
from .relay import Relay
from .services import NotListed
from .upstream import Unavailable


def with_policy(response: Response) -> Response:
    response.headers.setdefault("Content-Security-Policy", "default-src 'self'")
    response.headers["X-Content-Type-Options"] = "nosniff"
    return response


def make() -> Flask:
    relay = Relay(DiskCache(Path(environ["DATA_DIR"], "badges")))
    application = Flask("pennant", template_folder="html", static_folder=None)
    application.config["PUBLIC_ORIGIN"] = environ.get("PUBLIC_ORIGIN", "https://pennant.example")
    views: dict[str, RouteCallable] = {
        "/": relay.welcome,
        "/services/<name>": relay.service,
        "/image": relay.image,
        "/markdown": relay.markdown,
        "/details": relay.details,
        "/usage": relay.usage,
        "/health": relay.heartbeat,
    }
    for rule, view in views.items():
        application.add_url_rule(rule, view_func=view)
    application.register_error_handler(NotListed, lambda _: ("That is not one of the badge services.", 400))
    application.register_error_handler(Unavailable, lambda _: ("The service gave no badge.", 502))
    application.after_request(with_policy)
    return application
