import os

from flask import Flask

from cardpress import db
from cardpress.gallery import gallery
from cardpress.studio import studio

application = Flask("cardpress")
application.secret_key = os.environ["SECRET_KEY"]
application.config["MAX_CONTENT_LENGTH"] = 32_000
application.config["SESSION_COOKIE_SAMESITE"] = "Strict"
application.register_blueprint(gallery)
application.register_blueprint(studio, url_prefix="/cards")
db.install()


@application.route("/health")
def health() -> str:
    return "ok"
