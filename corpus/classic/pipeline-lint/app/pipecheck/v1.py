from typing import Any

import yaml
from flask import Blueprint, abort, current_app, request, url_for

from . import planning, rules
from .archive import Archive

Document = dict[str, Any]
MOST_ALIASES = 16
MOST_BRACKETS = 200
SAMPLES = {
    "pipeline": "stages: [test]\njobs:\n  unit:\n    stage: test\n    image: python:3.12\n    script: [pytest]\n",
    "matrix": "python: [3.10, 3.12]\nsystem: [linux, macos]\n",
}

v1 = Blueprint("v1", __name__)


def archive() -> Archive:
    return current_app.extensions["archive"]


def index() -> Document:
    upload = {"method": "POST", "type": "application/yaml"}
    return {
        "rules": {"href": url_for("v1.all_rules")},
        "lint": {"href": url_for("v1.lint"), **upload, "example": SAMPLES["pipeline"]},
        "matrix": {"href": url_for("v1.matrix"), **upload, "example": SAMPLES["matrix"]},
        "when": {"href": url_for("v1.when", condition="branch == 'main'", branch="main", event="push")},
    }


def presented(ref: str, remarks: list[dict[str, str]]) -> Document:
    return {
        "href": url_for(".report", ref=ref),
        "passed": not remarks,
        "remarks": [{**remark, "advice": rules.RULES[remark["rule"]]} for remark in remarks],
    }


@v1.before_request
def limit_brackets() -> None:
    body = request.get_data()
    if body.count(b"[") + body.count(b"{") > MOST_BRACKETS:
        abort(422, f"A file has at most {MOST_BRACKETS} opening brackets and braces.")


@v1.before_request
def limit_aliases() -> None:
    if request.get_data().count(b"*") <= MOST_ALIASES:
        return
    try:
        aliases = sum(isinstance(token, yaml.AliasToken) for token in yaml.scan(request.get_data()))
    except (yaml.YAMLError, ValueError, OverflowError):
        abort(422, "This is not YAML.")
    if aliases > MOST_ALIASES:
        abort(422, f"Runners accept at most {MOST_ALIASES} aliases in a file.")


@v1.post("/lint")
def lint() -> tuple[Document, int]:
    try:
        pipeline = yaml.load(request.get_data(), Loader=yaml.Loader)
    except Exception as error:
        mark = getattr(error, "problem_mark", None)
        abort(422, f"The file cannot be read from line {mark.line + 1} on." if mark else "The file cannot be read.")
    remarks = rules.review(pipeline)
    return presented(archive().keep(remarks), remarks), 201


@v1.get("/reports/<ref>")
def report(ref: str) -> Document:
    remarks = archive().recall(ref)
    if remarks is None:
        abort(404, "There is no such report, or it has been cleared away.")
    return presented(ref, remarks)


@v1.post("/matrix")
def matrix() -> Document:
    try:
        runs = planning.runs_of(request.get_data())
    except (yaml.YAMLError, RecursionError, OverflowError):
        abort(422, "The matrix cannot be read.")
    except ValueError as error:
        abort(422, str(error))
    return {"count": len(runs), "runs": runs}


@v1.get("/when")
def when() -> Document:
    condition = request.args.get("condition", "")
    if len(condition) > 180:
        abort(422, "A condition has at most 180 characters.")
    try:
        return {"runs": planning.holds(condition, request.args.get("branch", ""), request.args.get("event", "push"))}
    except (SyntaxError, ValueError, NameError, TypeError, MemoryError):
        abort(422, "A condition compares branch and event with ==, != and in, joined by and, or and not.")


@v1.get("/rules")
def all_rules() -> Document:
    return {name: {"href": url_for(".one_rule", name=name)} for name in rules.RULES}


@v1.get("/rules/<name>")
def one_rule(name: str) -> Document:
    return {"advice": rules.RULES.get(name) or abort(404), "times_broken": archive().times_broken(name)}
