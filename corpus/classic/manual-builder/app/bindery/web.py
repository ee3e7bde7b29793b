import os
from pathlib import Path

from flask import Flask, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_wtf import CSRFProtect

from . import boilerplate, estimate, manuscript
from .drawer import Drawer

SAMPLE = Path(__file__).with_name("sample.xml").read_text(encoding="utf-8")

web = Flask(__name__)
web.config.update(SECRET_KEY=os.environ["SECRET_KEY"], MAX_CONTENT_LENGTH=128 * 1024)
CSRFProtect().init_app(web)
drawer = Drawer(Path(os.environ["DATA_DIR"]) / "drafts", web.config["SECRET_KEY"])


@web.route("/")
def new_manual() -> ResponseReturnValue:
    return render_template("desk.html", source=SAMPLE)


@web.route("/preview", methods=["POST"])
def preview() -> ResponseReturnValue:
    return manuscript.typeset(manuscript.assemble(request.form["source"]))


@web.route("/estimate", methods=["POST"])
def estimate_translation() -> ResponseReturnValue:
    source = request.form["source"]
    return render_template("desk.html", source=source, estimate=estimate.for_translation(source))


@web.route("/drafts", methods=["POST"])
def keep_draft() -> ResponseReturnValue:
    return redirect(url_for("reopen_draft", ticket=drawer.put(request.form["source"])), code=303)


@web.route("/drafts")
def reopen_draft() -> ResponseReturnValue:
    source = drawer.take(request.args.get("ticket", ""))
    if source is None:
        abort(404)
    return render_template("desk.html", source=source, kept=True)


@web.route("/boilerplate")
def catalogue() -> ResponseReturnValue:
    return render_template(
        "catalogue.html", pieces={name: boilerplate.load(name, "text") for name in boilerplate.PIECES}
    )


@web.route("/boilerplate/<name>")
def specimen(name: str) -> ResponseReturnValue:
    piece = boilerplate.load(name, "xml")
    if piece is None:
        abort(404)
    return manuscript.typeset(piece)


@web.route("/health")
def readiness() -> ResponseReturnValue:
    return {"boilerplate": len(boilerplate.PIECES)}


@web.errorhandler(manuscript.Unreadable)
def send_back(error: manuscript.Unreadable) -> ResponseReturnValue:
    return render_template("desk.html", source=request.form["source"], complaint=str(error)), 422
