from os import environ

from flask import Flask, Response
from flask_wtf import CSRFProtect

from . import api, counter, index

application = Flask("gazetteer")
application.config["SECRET_KEY"] = environ["SECRET_KEY"]
application.config["MAX_CONTENT_LENGTH"] = 10_000
application.config["SESSION_COOKIE_SAMESITE"] = "Lax"
CSRFProtect().init_app(application)

for part in (counter.desk, api.v1):
    application.register_blueprint(part)


@application.after_request
def common_headers(reply: Response) -> Response:
    reply.headers["X-Content-Type-Options"] = "nosniff"
    reply.headers["X-Frame-Options"] = "DENY"
    return reply


@application.get("/health")
def readiness() -> dict[str, int]:
    return {"postcodes": len(index.everywhere())}


index.rebuild()
