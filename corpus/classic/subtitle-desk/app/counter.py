"""The web counter of the subtitle desk."""

from os import environ
from uuid import UUID

import flask
from flask_wtf.csrf import CSRFProtect
from werkzeug.wrappers import Response

from desk import cues, jobs
from desk.tray import TRAYS, Declined, Outcome, Tray, sweep

web = flask.Flask(__name__, template_folder="pages", static_folder=None)
web.config.update({"SECRET_KEY": environ["SECRET_KEY"], "MAX_CONTENT_LENGTH": 500_000})
web.add_template_filter(cues.stamp)
csrf = CSRFProtect(web)
TRAYS.mkdir(exist_ok=True)


def existing(job_id: UUID) -> Tray:
    tray = Tray(job_id)
    return tray if tray.folder.is_dir() else flask.abort(404)


@web.errorhandler(Declined)
def explain(reason: Declined) -> tuple[str, int]:
    return flask.render_template("start.html", reason=reason), 422


@web.after_request
def keep_links_private(response: Response) -> Response:
    response.headers["Referrer-Policy"] = "same-origin"
    return response


@web.get("/health")
def open_for_work() -> dict[str, list[str]]:
    return {"jobs": [*jobs.MEASURES, *jobs.EDITS]}


@web.get("/")
def start() -> str:
    return flask.render_template("start.html")


@web.post("/jobs")
def hand_in() -> Response:
    sweep()
    upload = flask.request.files["subtitles"]
    tray = Tray.receive(upload.filename or "", upload.read())
    return flask.redirect(flask.url_for("bench", job_id=tray.id), 303)


@web.get("/jobs/<uuid:job_id>")
def bench(job_id: UUID) -> str:
    tray = existing(job_id)
    return flask.render_template(
        "bench.html", tray=tray, measures=jobs.MEASURES, edits=jobs.EDITS, encodings=jobs.ENCODINGS
    )


@web.post("/jobs/<uuid:job_id>/measure")
def measure(job_id: UUID) -> Response:
    tray = existing(job_id)
    kind = jobs.MEASURES.get(flask.request.form["kind"]) or flask.abort(400)
    tray.record(Outcome(kind.title, kind(tray.subtitles(), {}).run()))
    return flask.redirect(flask.url_for("bench", job_id=job_id), 303)


@web.post("/jobs/<uuid:job_id>/edit")
def edit(job_id: UUID) -> Response:
    tray = existing(job_id)
    kind = jobs.EDITS.get(flask.request.form["kind"]) or flask.abort(400)
    tray.record(Outcome(kind.title, kind(tray.subtitles(), flask.request.form).run()))
    return flask.redirect(flask.url_for("bench", job_id=job_id), 303)


@web.get("/jobs/<uuid:job_id>/script")
def script(job_id: UUID) -> str:
    return flask.render_template("script.html", cues=cues.read(existing(job_id).subtitles().read_bytes()))


@web.get("/jobs/<uuid:job_id>/file")
def collect(job_id: UUID) -> Response:
    return flask.send_file(existing(job_id).subtitles(), "application/x-subrip", as_attachment=True)


@web.post("/jobs/<uuid:job_id>/discard")
def discard(job_id: UUID) -> Response:
    existing(job_id).discard()
    return flask.redirect(flask.url_for("start"), 303)
