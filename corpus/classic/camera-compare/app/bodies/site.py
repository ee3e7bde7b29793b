import os
import re
from typing import Any

from flask import Flask, abort, redirect, render_template, request, session, url_for
from flask_wtf import CSRFProtect
from werkzeug import Response
from werkzeug.exceptions import HTTPException

from . import dao
from .specs import Spec

WHOLE_NUMBER = re.compile(r"[0-9]{1,5}")

site = Flask(__name__, template_folder="pages", static_folder=None)
site.secret_key = os.environ["SECRET_KEY"]
site.config["MAX_CONTENT_LENGTH"] = 4096
site.config["SESSION_COOKIE_SAMESITE"] = "Strict"
CSRFProtect().init_app(site)
dao.install()


@site.context_processor
def shared_values() -> dict[str, Any]:
    return {"specs": list(Spec), "imperial": session.get("imperial", False)}


@site.route("/")
def front() -> str:
    return render_template("front.html", cameras=dao.every_camera())


@site.route("/camera/<int(max=99999):camera_id>")
def sheet(camera_id: int) -> str:
    camera = dao.one_camera(camera_id)
    if camera is None:
        abort(404)
    reports, average = dao.reported_shots(camera.id)
    rivals = [other for other in dao.every_camera() if other != camera]
    return render_template("sheet.html", camera=camera, reports=reports, average=average, rivals=rivals)


@site.route("/camera/<int(max=99999):camera_id>/battery", methods=["POST"])
def report_battery(camera_id: int) -> Response:
    shots = request.form.get("shots", "")
    if dao.one_camera(camera_id) is None:
        abort(404)
    if not WHOLE_NUMBER.fullmatch(shots) or not 20 <= int(shots) <= 9000:
        abort(400, "A charge lasts between 20 and 9000 shots.")
    dao.file_report(camera_id, int(shots))
    return redirect(url_for("sheet", camera_id=camera_id), 303)


@site.route("/compare")
def compare() -> str:
    chosen = ",".join(request.args.getlist("ids"))
    ids = [part.strip() for part in chosen.split(",") if part.strip()]
    if not ids or len(chosen) > 200 or not WHOLE_NUMBER.fullmatch(ids[0]):
        abort(400, "Choose cameras by their numbers.")
    cameras = dao.line_up(ids)
    baseline = next((camera for camera in cameras if camera.id == int(ids[0])), None)
    if baseline is None:
        abort(404)
    others = [camera for camera in cameras if camera is not baseline]
    return render_template("compare.html", baseline=baseline, others=others)


@site.route("/mount/<code>")
def system(code: str) -> str:
    facts = dao.mount_facts(code)
    if facts is None:
        abort(404)
    return render_template("system.html", title=facts[0], flange=facts[1], cameras=dao.on_mount(code))


@site.route("/ranges")
def ranges() -> str:
    spec = request.args.get("spec", "grams")
    try:
        figures = dao.spread(spec)
    except ValueError:
        abort(404)
    return render_template("ranges.html", spec=spec, figures=figures)


@site.route("/units", methods=["POST"])
def switch_units() -> Response:
    session["imperial"] = request.form.get("units") == "imperial"
    page = request.form.get("page", "/")
    try:
        endpoint, arguments = site.url_map.bind("").match(page, "GET")
    except HTTPException:
        endpoint, arguments = "front", {}
    page = url_for(endpoint, **arguments)
    if ids := request.form.get("ids", "")[:200]:
        page = url_for("compare", ids=ids)
    return redirect(page, 303)


@site.route("/health")
def alive() -> str:
    return f"{len(dao.every_camera())} cameras listed"
