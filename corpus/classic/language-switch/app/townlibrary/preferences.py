"""The reader's language and text size, which are kept in two cookies."""

import re
from functools import partial
from typing import Any

from flask import Blueprint, redirect, request, url_for
from werkzeug.wrappers import Response

from . import phrasebook

preferences = Blueprint("preferences", __name__)

SIZES = {"normal": 100, "large": 130, "largest": 170}
A_YEAR = 365 * 24 * 60 * 60


@preferences.app_context_processor
def display() -> dict[str, Any]:
    language = request.cookies.get("language", "")
    if language not in phrasebook.LANGUAGES:
        language = request.accept_languages.best_match(phrasebook.LANGUAGES, "en")
    return {
        "language": language,
        "languages": phrasebook.LANGUAGES,
        "sizes": SIZES,
        "zoom": SIZES.get(request.cookies.get("size", ""), 100),
        "here": request.full_path.removesuffix("?"),
        "say": partial(phrasebook.say, language),
        "counted": partial(phrasebook.counted, language),
    }


@preferences.get("/switch")
def switch() -> Response:
    back = request.args.get("back", "")
    if not re.fullmatch(r"/[^\r\n]*", back):
        back = url_for("reading_room.foyer")
    response = redirect(back)
    for name, choices in (("language", phrasebook.LANGUAGES), ("size", SIZES)):
        if (choice := request.args.get(name, "")) in choices:
            response.set_cookie(name, choice, max_age=A_YEAR, httponly=True, samesite="Lax")
    return response
