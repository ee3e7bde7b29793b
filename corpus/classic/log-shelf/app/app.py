"""A public, read-only archive of build logs. The build machines copy finished builds into its folder."""

import difflib
import shlex
import subprocess

from flask import Flask, Response, abort, render_template, request, send_file
from werkzeug.exceptions import HTTPException

import shelves
from shelves import Build

app = Flask(__name__)
shelves.stock_if_empty()


def history(project: str) -> list[Build]:
    return shelves.builds_of(project) or abort(404, "The archive has no such project.")


def one_build(project: str, number: int) -> Build:
    build = Build(project, number)
    if build not in history(project):
        abort(404, "The archive has no such build.")
    return build


@app.after_request
def add_headers(response: Response) -> Response:
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Content-Security-Policy"] = "default-src 'none'; form-action 'self'; frame-ancestors 'none'"
    return response


@app.errorhandler(HTTPException)
def explain(error: HTTPException) -> tuple[str, int]:
    return render_template("problem.html", error=error), error.code or 500


@app.errorhandler(subprocess.TimeoutExpired)
def too_slow(error: subprocess.TimeoutExpired) -> tuple[str, int]:
    return "The archive is busy. Try again in a minute.", 503


@app.get("/health")
def health() -> dict[str, int]:
    return {"projects": len(shelves.project_names())}


@app.get("/")
def overview() -> str:
    latest = [builds[0] for name in shelves.project_names() if (builds := shelves.builds_of(name))]
    return render_template("overview.html", latest=latest)


@app.get("/p/<project>")
def project_page(project: str) -> str:
    return render_template("project.html", project=project, builds=history(project))


@app.get("/p/<project>/count")
def count_lines(project: str) -> str:
    builds = history(project)
    text = request.args.get("text", "warning")[:200]
    logs = [build.log_name for build in builds]
    try:
        grep = subprocess.run(
            f'grep -cHiF -e "{text}" -- {" ".join(logs)}',
            shell=True,
            cwd=shelves.ROOT / project,
            capture_output=True,
            timeout=10,
        )
    except ValueError:
        abort(400, "That text cannot be searched for.")
    rows = (line.partition(":") for line in grep.stdout.decode(errors="replace").splitlines())
    counts = {log: count for log, _, count in rows}
    return render_template("counts.html", project=project, builds=builds, text=text, counts=counts)


@app.get("/p/<project>/<int:number>")
def build_page(project: str, number: int) -> str:
    return render_template("build.html", project=project, build=one_build(project, number))


@app.get("/p/<project>/<int:number>/tail")
def last_lines(project: str, number: int) -> Response:
    log = one_build(project, number).folder / shelves.CONSOLE
    wanted = min(max(request.args.get("lines", 20, type=int), 1), 1000)
    ending = subprocess.check_output(f"tail -n {wanted} {shlex.quote(str(log))} | cut -c 1-400", shell=True, timeout=10)
    return Response(ending, mimetype="text/plain")


@app.get("/p/<project>/<int:number>/changes")
def changes(project: str, number: int) -> Response:
    build = one_build(project, number)
    earlier = next((other for other in history(project) if other.number < number), build)
    difference = difflib.unified_diff(earlier.lines(), build.lines(), earlier.log_name, build.log_name, lineterm="")
    return Response("\n".join(difference) or "Nothing changed.", mimetype="text/plain")


@app.get("/p/<project>/<int:number>/download")
def download(project: str, number: int) -> Response:
    build = one_build(project, number)
    name = request.args.get("file", shelves.CONSOLE)
    if name not in build.files():
        abort(404, "The build left no such file.")
    return send_file(build.folder / name, mimetype="text/plain", as_attachment=True)
