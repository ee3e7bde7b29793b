from io import BytesIO
from pathlib import Path
from sqlite3 import Row

from flask import Blueprint, abort, flash, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue
from flask_login import current_user, login_required

from . import ledger, wordfile

routes = Blueprint("desk", __name__)
HANDOUTS = Path(__file__).resolve().with_name("handouts")


@routes.before_request
@login_required
def students_only() -> None:
    return None


@routes.errorhandler(wordfile.Illegible)
def illegible(error: wordfile.Illegible) -> ResponseReturnValue:
    return render_template("report.html", title="We could not read that", lines=["Save it from Word as .docx."]), 422


def my_essay(number: int) -> Row:
    return ledger.essay_by(current_user.id, number) or abort(404)


@routes.get("/")
def questions() -> ResponseReturnValue:
    handouts = sorted(path.relative_to(HANDOUTS).as_posix() for path in HANDOUTS.rglob("*.txt"))
    return render_template("questions.html", questions=ledger.questions_for(current_user.id), handouts=handouts)


@routes.post("/questions/<int:question>/essay")
def hand_in(question: int) -> ResponseReturnValue:
    if all(row["id"] != question for row in ledger.questions_for(current_user.id)):
        abort(404)
    docx = request.files["essay"].read()
    wordfile.part(docx, wordfile.BODY)
    ledger.file_essay(current_user.id, question, docx)
    flash("Your essay is in. Handing in again replaces it.")
    return redirect(url_for(".questions"))


@routes.get("/essays/<int(max=999999999):number>/preview")
def preview(number: int) -> ResponseReturnValue:
    essay = my_essay(number)
    return render_template("report.html", title=essay["wording"], lines=wordfile.paragraphs(essay["docx"]))


@routes.get("/essays/<int(max=999999999):number>/word-count")
def word_count(number: int) -> ResponseReturnValue:
    essay = my_essay(number)
    counts = [(len(text.split()), text[:100]) for text in wordfile.paragraphs(essay["docx"])]
    return render_template("word_count.html", counts=counts, limit=essay["word_limit"])


@routes.get("/essays/<int(max=999999999):number>/anonymity")
def anonymity(number: int) -> ResponseReturnValue:
    lines = [f"The file's properties name {name}." for name in wordfile.names_left_in(my_essay(number)["docx"])]
    return render_template("report.html", title="Essays are marked blind", lines=lines or ["The file names nobody."])


@routes.get("/essays/<int(max=999999999):number>/copy")
def own_copy(number: int) -> ResponseReturnValue:
    return send_file(BytesIO(my_essay(number)["docx"]), as_attachment=True, download_name=f"essay-{number}.docx")


@routes.get("/handout")
def handout() -> ResponseReturnValue:
    try:
        path = (HANDOUTS / request.args.get("name", "")).resolve()
        if HANDOUTS not in path.parents:
            abort(404)
        return render_template("report.html", title=path.stem.title(), lines=path.read_text("utf-8").splitlines())
    except (OSError, ValueError):
        abort(404)
