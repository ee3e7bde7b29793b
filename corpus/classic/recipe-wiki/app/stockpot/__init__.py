"""The Stockpot, a cookery book that anyone may edit. Every version of a page is kept."""

import os

from flask import Flask
from werkzeug.routing import BaseConverter

from . import cooking, editing, revisions


class Slug(BaseConverter):
    regex = r"[a-z0-9][a-z0-9-]{0,59}"


def make_wiki() -> Flask:
    wiki = Flask(__name__)
    wiki.secret_key = os.environ["SECRET_KEY"]
    wiki.config["MAX_CONTENT_LENGTH"] = 100_000
    wiki.url_map.converters["slug"] = Slug
    wiki.register_blueprint(cooking.cook)
    wiki.register_blueprint(editing.edit)

    @wiki.get("/health")
    def page_count() -> dict[str, int]:
        return {"pages": len(revisions.slugs())}

    revisions.lay_in_first_pages()
    return wiki
