"""Milepost, a training diary with club tables."""

import os

from flask import Flask

from . import clubs, diary, gate, logbook, runners


def make_site() -> Flask:
    site = Flask(__name__)
    site.secret_key = os.environ["SECRET_KEY"]
    site.config["SESSION_COOKIE_SAMESITE"] = "Strict"
    site.config["MAX_CONTENT_LENGTH"] = 8192
    logbook.install()

    site.before_request(gate.match_form_stamp)
    site.before_request(gate.turn_away_strangers)
    site.add_template_global(gate.form_stamp)
    site.add_template_filter(runners.distance)

    site.add_url_rule("/health", "pulse", lambda: "running\n")
    site.register_blueprint(diary.section)
    site.register_blueprint(runners.section, url_prefix="/runner")
    site.register_blueprint(clubs.section, url_prefix="/club")
    return site
