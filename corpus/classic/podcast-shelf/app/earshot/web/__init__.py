import os

from flask import Flask
from flask_wtf import CSRFProtect

from earshot import orm
from earshot.web.intake import intake
from earshot.web.listening import listening


def assemble() -> Flask:
    orm.attach(os.environ["DATA_DIR"])
    earshot = Flask("earshot")
    earshot.config["SECRET_KEY"] = os.environ["SECRET_KEY"]
    earshot.config["SESSION_COOKIE_SAMESITE"] = "Lax"
    earshot.config["MAX_CONTENT_LENGTH"] = 4096
    CSRFProtect().init_app(earshot)
    earshot.register_blueprint(listening)
    earshot.register_blueprint(intake)
    earshot.add_url_rule("/health", "on_air", lambda: {"on_air": True})
    earshot.teardown_appcontext(lambda _: orm.work.remove())
    return earshot
