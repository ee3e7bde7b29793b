import os

from flask import Flask, abort, render_template, request
from flask_wtf import CSRFProtect

import members
import register

app = Flask(__name__)
app.config.from_mapping(SECRET_KEY=os.environ["SECRET_KEY"], SESSION_COOKIE_SAMESITE="Strict", MAX_CONTENT_LENGTH=2**15)
CSRFProtect().init_app(app)
app.register_blueprint(members.area)
register.found()


@app.get("/")
def directory() -> str:
    return render_template("directory.html", makers=register.everyone())


@app.get("/by/<facet>")
def narrowed(facet: str) -> str:
    if facet not in ("craft", "village"):
        abort(404)
    value = request.args.get("is", "")[:60]
    return render_template("directory.html", makers=register.sharing(facet, value), narrowed_to=value)


@app.get("/makers/<handle>")
def maker_page(handle: str) -> str:
    maker = register.entry(handle) or abort(404)
    shown = [piece for piece in register.pieces_by(handle) if piece["on_show"]]
    return render_template("maker.html", maker=maker, pieces=shown)


@app.get("/health")
def alive() -> tuple[str, dict[str, str]]:
    return "open\n", {"Content-Type": "text/plain"}
