"""Across & Down, a helper for crossword solvers."""

import os

from flask import Flask
from flask.typing import RouteCallable
from flask_wtf.csrf import generate_csrf

from . import pages, wordlists

ROUTES: list[tuple[str, str, RouteCallable]] = [
    ("GET", "/", pages.start),
    ("GET", "/health", pages.alive),
    ("GET", "/fit", pages.fit),
    ("GET", "/anagram", pages.anagram),
    ("GET", "/lists/<name>", pages.browse),
    ("GET", "/word/<word>", pages.entry),
    ("GET", "/propose", pages.proposals),
    ("POST", "/propose", pages.propose),
]


def assemble() -> Flask:
    helper = Flask(__name__)
    helper.config.update({"SECRET_KEY": os.environ["SECRET_KEY"], "MAX_CONTENT_LENGTH": 2048})
    helper.jinja_env.globals.update(lists=wordlists.TITLES, form_token=generate_csrf)
    for method, rule, view in ROUTES:
        helper.add_url_rule(rule, view_func=view, methods=[method])
    wordlists.lay_out()
    return helper
