from dataclasses import fields

from flask import Flask, Response, abort, jsonify, request, url_for
from werkzeug.exceptions import HTTPException

from . import chest, notation, reckoning


def directory() -> Response:
    return jsonify(
        get=["/plans/show-flat", "/plans/show-flat/survey", "/pieces", "/catalogue", "/length?of=420-2*95"],
        post={
            "/plans": "Save a plan, written like the show flat, and get a link to share.",
            "/surveys": "Survey a plan without saving it.",
            "/inventories": "Add up the floor that a YAML list of furniture needs.",
        },
    )


def pieces() -> Response:
    return jsonify({name: [member.name for member in fields(kind)] for name, kind in notation.KINDS.items()})


def catalogue() -> Response:
    return jsonify([{"name": name, "width": size[0], "depth": size[1]} for name, size in reckoning.USUAL_SIZES.items()])


def body(media_type: str) -> bytes:
    return request.get_data() if request.mimetype == media_type else abort(415, f"send {media_type}")


def save_plan() -> tuple[Response, int]:
    link = chest.put_away(notation.read_plan(body("application/json")))
    return jsonify(plan=url_for("saved_plan", link=link), survey=url_for("saved_survey", link=link)), 201


def saved_plan(link: str) -> Response:
    return Response(notation.write_plan(chest.take_out(link) or abort(404)), mimetype="application/json")


def saved_survey(link: str) -> Response:
    plan = chest.take_out(link) or abort(404)
    return jsonify(plan.survey())


def draft_survey() -> Response:
    return jsonify(notation.read_plan(body("application/json")).survey())


def length() -> Response:
    return jsonify(centimetres=reckoning.length_of(request.args.get("of", "")))


def inventory() -> Response:
    return jsonify(square_metres=reckoning.floor_needed(body("application/yaml")))


def declined(error: Exception) -> tuple[Response, int]:
    if isinstance(error, HTTPException):
        return jsonify(declined=error.description), error.code or 400
    return jsonify(declined=str(error)), 400


def assemble() -> Flask:
    chest.furnish()
    api = Flask("planner", static_folder=None)
    api.config.from_mapping(MAX_CONTENT_LENGTH=100_000)
    api.register_error_handler(HTTPException, declined)
    api.register_error_handler(ValueError, declined)
    api.add_url_rule("/health", "level", lambda: jsonify(level=True))
    api.add_url_rule("/", view_func=directory)
    api.add_url_rule("/pieces", view_func=pieces)
    api.add_url_rule("/catalogue", view_func=catalogue)
    api.add_url_rule("/plans", view_func=save_plan, methods=["POST"])
    api.add_url_rule("/plans/<link>", view_func=saved_plan)
    api.add_url_rule("/plans/<link>/survey", view_func=saved_survey)
    api.add_url_rule("/surveys", view_func=draft_survey, methods=["POST"])
    api.add_url_rule("/length", view_func=length)
    api.add_url_rule("/inventories", view_func=inventory, methods=["POST"])
    return api
