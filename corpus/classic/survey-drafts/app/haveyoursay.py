"""Have Your Say: the town council's open consultations."""

import json
import os
import secrets
from typing import Any

import flask
from flask import request
from flask.typing import ResponseReturnValue as Page
from flask_wtf import csrf

import findings
from shortlived import drafts, summaries
from tables import tables

LONGEST_REMARKS = 3000

council = flask.Flask(__name__)
council.config.update(SECRET_KEY=os.environ["SECRET_KEY"], MAX_CONTENT_LENGTH=40_000, SESSION_COOKIE_SAMESITE="Lax")
csrf.CSRFProtect(council)

with council.open_resource("consultations.json") as source:
    SURVEYS: dict[str, dict[str, Any]] = json.load(source)


def survey_named(slug: str) -> dict[str, Any]:
    if slug not in SURVEYS:
        flask.abort(404)
    return SURVEYS[slug]


def draft_key(ticket: str) -> str:
    if not 20 <= len(ticket) <= 64:
        flask.abort(400, "The link to this draft is incomplete.")
    return ticket


@council.get("/")
def open_surveys() -> Page:
    return flask.render_template("surveys.html", surveys=SURVEYS)


@council.get("/<slug>/form")
def questionnaire(slug: str) -> Page:
    survey = survey_named(slug)
    ticket = request.args.get("ticket") or secrets.token_urlsafe(24)
    remarks = (drafts.read(draft_key(ticket)) or b"").decode(errors="replace")
    if ticket != flask.session.get(slug):
        ticket = secrets.token_urlsafe(24)
    return flask.render_template("form.html", slug=slug, survey=survey, ticket=ticket, remarks=remarks)


@council.post("/<slug>/draft")
def save_draft(slug: str) -> Page:
    survey_named(slug)
    ticket = request.form["ticket"]
    drafts.write(draft_key(ticket), request.form["remarks"][:LONGEST_REMARKS].encode())
    flask.session[slug] = ticket
    return flask.redirect(flask.url_for("questionnaire", slug=slug, ticket=ticket))


@council.post("/<slug>/replies")
def hand_in(slug: str) -> Page:
    questions = survey_named(slug)["questions"]
    if any(request.form.get(name) not in question["options"] for name, question in questions.items()):
        flask.abort(400, "Please answer every question.")
    choices = json.dumps([request.form[name] for name in questions])
    remarks = request.form["remarks"].strip()[:LONGEST_REMARKS]
    drafts.forget(draft_key(request.form["ticket"]))
    tables.execute("INSERT INTO reply VALUES (?, ?, ?)", (slug, choices, remarks))
    summaries.forget(f"summary:{slug}")
    return flask.redirect(flask.url_for("results", slug=slug))


@council.get("/<slug>/results")
def results(slug: str) -> Page:
    survey = survey_named(slug)
    summary = summaries.remembered(f"summary:{slug}", lambda: findings.count_up(slug, list(survey["questions"])))
    return flask.render_template("results.html", slug=slug, survey=survey, summary=summary)


@council.get("/<slug>/breakdown")
def breakdown(slug: str) -> Page:
    survey = survey_named(slug)
    try:
        pairs = findings.pairings(slug, list(survey["questions"]), request.args["down"], request.args["across"])
    except ValueError:
        flask.abort(404)
    return flask.render_template("breakdown.html", survey=survey, pairs=pairs)


@council.get("/<slug>/remarks")
def published_remarks(slug: str) -> Page:
    survey = survey_named(slug)
    topic = request.args.get("topic", "").strip()[:60]
    remarks = [findings.underlined(remark, topic) for remark in findings.remarks_about(slug, topic)]
    return flask.render_template("remarks.html", survey=survey, topic=topic, remarks=remarks)


@council.get("/health")
def readiness() -> Page:
    tables.execute("SELECT 1")
    return "ready"
