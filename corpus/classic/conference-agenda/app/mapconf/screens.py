from flask import Blueprint, abort, render_template

from . import programme

routes = Blueprint("screens", __name__)


@routes.get("/")
def welcome() -> str:
    return render_template("welcome.html", tracks=programme.track_names(), talks=programme.running_order(""))


@routes.get("/agenda")
def agenda() -> str:
    return render_template("agenda.html", tracks=programme.track_names())


@routes.get("/find")
def find() -> str:
    return render_template("find.html")


@routes.get("/talks/<int(max=9999):number>")
def talk(number: int) -> str:
    found = programme.announced_talk(number) or abort(404)
    return render_template("talk.html", talk=found, questions=programme.questions_on(number))
