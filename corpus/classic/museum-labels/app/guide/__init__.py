"""The labels of the Slate Valley Museum, in English and Welsh, for visitors' own phones."""

import os

from flask import Flask

from guide import accessions, mishaps, tour

museum = Flask(__name__)
museum.secret_key = os.environ["SECRET_KEY"]
museum.config.update(MAX_CONTENT_LENGTH=20_000, SESSION_COOKIE_SAMESITE="Lax")

museum.get("/")(tour.foyer)
museum.get("/health")(tour.doors_open)
museum.get("/rooms/<int(max=99):room>")(tour.walk_round)
museum.get("/keypad")(tour.keypad)
museum.get("/labels/<number>")(tour.read_label)
museum.post("/labels/<number>/verdict")(tour.give_verdict)
museum.route("/lenders/try-a-label", methods=["GET", "POST"])(tour.try_a_label)

museum.register_error_handler(400, mishaps.not_understood)
museum.register_error_handler(404, mishaps.not_on_show)
museum.register_error_handler(413, mishaps.too_long)

accessions.unpack()
