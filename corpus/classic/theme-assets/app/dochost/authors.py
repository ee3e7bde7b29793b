import os

from flask import Blueprint, Response, abort, render_template, request, send_file

from . import settings, volume

authors = Blueprint("authors", __name__)


@authors.get("/themes")
def gallery() -> str:
    files = {
        theme: sorted(str(path.relative_to(volume.THEMES / theme)) for path in (volume.THEMES / theme).rglob("*.*"))
        for theme in volume.folders(volume.THEMES)
    }
    return render_template("themes.html", files=files)


@authors.get("/themes/<theme>/asset")
def asset(theme: str) -> Response:
    name = request.args.get("name", "theme.css")
    if theme not in volume.folders(volume.THEMES) or ".." in name:
        abort(404)
    path = os.path.join(volume.THEMES / theme, name)
    if not os.path.isfile(path):
        abort(404)
    return send_file(path, max_age=3600)


@authors.route("/check", methods=["GET", "POST"])
def check() -> str:
    remarks = []
    if request.method == "POST":
        try:
            remarks = settings.remarks(settings.parse(request.form["settings"])) or ["Ready to publish."]
        except ValueError as error:
            remarks = [str(error)]
    return render_template("check.html", remarks=remarks)
