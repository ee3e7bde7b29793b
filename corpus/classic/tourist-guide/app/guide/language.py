"""Which language a visitor reads the guide in."""

from datetime import timedelta

from flask import Flask, Response, abort, current_app, g, redirect, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from . import gazetteer

OFFERED = {"en": "English", "fr": "Français", "de": "Deutsch"}
HOME = "en"


def note_language() -> None:
    wanted = request.cookies.get("language") or request.accept_languages.best or HOME
    g.language = wanted.partition("-")[0].lower()


def page_words() -> dict[str, object]:
    # Whatever has not been translated yet is shown in English.
    words = gazetteer.phrases(HOME) | gazetteer.phrases(g.language)
    return {"words": words, "offered": OFFERED}


def vary_by_language(response: Response) -> Response:
    response.vary.update(["Cookie", "Accept-Language"])
    return response


def change_language(code: str) -> ResponseReturnValue:
    if code not in OFFERED:
        abort(404)
    page = request.args.get("page", "/")
    try:
        endpoint, values = current_app.url_map.bind("").match(page)
        page = url_for(endpoint, **values)
    except HTTPException:
        page = url_for("tour.welcome")
    response = redirect(page)
    response.set_cookie("language", code, max_age=timedelta(days=90), httponly=True, samesite="Lax")
    return response


def attach(site: Flask) -> None:
    site.before_request(note_language)
    site.context_processor(page_words)
    site.after_request(vary_by_language)
    site.add_url_rule("/language/<code>", view_func=change_language)
