from flask import Blueprint, Response, abort, jsonify, request, url_for

from . import programme

routes = Blueprint("feed", __name__)

TALK = "/talks/<int(max=9999):number>"


def listing(talks: list[programme.Record]) -> Response:
    return jsonify(talks=[talk | {"page": url_for("screens.talk", number=talk["number"])} for talk in talks])


@routes.get("/")
def directory() -> Response:
    return jsonify(
        tracks=url_for(".tracks"),
        talks=url_for(".talks"),
        search=url_for(".search", q="maps"),
        questions=[url_for(".questions", number=talk["number"]) for talk in programme.running_order("")],
    )


@routes.get("/tracks")
def tracks() -> Response:
    return jsonify(tracks=[{"name": name, "talks": url_for(".talks", track=name)} for name in programme.track_names()])


@routes.get("/talks")
def talks() -> Response:
    return listing(programme.running_order(request.args.get("track", "")))


@routes.get("/search")
def search() -> Response:
    return listing(programme.mentioning(request.args.get("q", "").split()[:12]))


@routes.get(f"{TALK}/questions")
def questions(number: int) -> Response:
    if programme.announced_talk(number) is None:
        abort(404)
    return jsonify(questions=programme.questions_on(number))


@routes.post(f"{TALK}/questions")
def raise_hand(number: int) -> tuple[Response, int]:
    if programme.announced_talk(number) is None:
        abort(404)
    body = request.get_json()
    text = body.get("text") if isinstance(body, dict) else None
    if not (isinstance(text, str) and text.isprintable() and 5 <= len(text.strip()) <= 200):
        return jsonify(error="A question is one line of 5 to 200 characters."), 400
    programme.put_question(number, text.strip())
    return jsonify(questions=programme.questions_on(number)), 201
