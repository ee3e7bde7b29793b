from collections.abc import Iterator

import markdown
import nh3
from flask import Blueprint, Response, abort, render_template, request
from markupsafe import Markup

from . import settings, volume

reader = Blueprint("reader", __name__)


def every_page() -> Iterator[tuple[str, str, str]]:
    for manual in volume.folders(volume.MANUALS):
        for page in settings.of_manual(manual)["pages"]:
            yield manual, page, volume.file_in(volume.MANUALS / manual, f"{page}.md").read_text(encoding="utf-8")


@reader.get("/")
def shelf() -> str:
    manuals = {manual: settings.of_manual(manual) for manual in volume.folders(volume.MANUALS)}
    return render_template("shelf.html", manuals=manuals)


@reader.get("/find")
def find() -> str:
    phrase = request.args.get("phrase", "").strip()[:100]
    hits = [(manual, page) for manual, page, text in every_page() if phrase and phrase.casefold() in text.casefold()]
    return render_template("find.html", phrase=phrase, hits=hits)


@reader.get("/read/<manual>/<path:page>")
def read(manual: str, page: str) -> str:
    if manual not in volume.folders(volume.MANUALS):
        abort(404)
    text = volume.file_in(volume.MANUALS / manual, f"{page}.md").read_text(encoding="utf-8")
    article = Markup(nh3.clean(markdown.markdown(text)))
    return render_template("page.html", manual=manual, page=page, article=article, book=settings.of_manual(manual))


@reader.get("/source/<manual>")
def source(manual: str) -> Response:
    name = request.args.get("file", "manual.yml")
    if manual not in volume.folders(volume.MANUALS):
        abort(404)
    with open(volume.file_in(volume.MANUALS / manual, name), "rb") as file:
        return Response(file.read(), mimetype="text/plain")
