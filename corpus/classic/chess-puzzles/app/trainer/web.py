import os
from datetime import date

from flask import Flask, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue as Page

from tactics import Attempt, Position, Puzzle

from . import fields
from .collection import Collection
from .diagrams import diagram

trainer = Flask(__name__)
trainer.secret_key = os.environ["SECRET_KEY"]
trainer.config.update({"MAX_CONTENT_LENGTH": 4096, "SESSION_COOKIE_SAMESITE": "Lax"})
trainer.before_request(fields.check_stamp)
trainer.add_template_global(fields.form_stamp)
trainer.add_template_filter(fields.write_attempt)
trainer.add_template_filter(diagram)
collection = Collection(os.environ["DATA_DIR"])


def table(number: int, puzzle: Puzzle, attempt: Attempt, remark: str) -> Page:
    position = puzzle.start.after(attempt.played)
    return render_template(
        "puzzle.html", number=number, puzzle=puzzle, attempt=attempt, position=position, remark=remark
    )


@trainer.route("/")
def contents() -> Page:
    return render_template("contents.html", puzzles=collection.contents())


@trainer.route("/today")
def today() -> Page:
    puzzles = collection.contents()
    return redirect(url_for("begin", number=puzzles[date.today().toordinal() % len(puzzles)][0]))


@trainer.route("/puzzle/<int(max=9999):number>")
def begin(number: int) -> Page:
    return table(number, collection.puzzle(number) or abort(404), Attempt(), "White to play and mate.")


@trainer.route("/puzzle/<int(max=9999):number>/move", methods=["POST"])
def move(number: int) -> Page:
    puzzle = collection.puzzle(number) or abort(404)
    attempt = fields.read_attempt(request.form["attempt"], puzzle)
    if not attempt.play(puzzle, request.form["move"].strip().lower().replace("-", "")):
        return table(number, puzzle, attempt, "There is a stronger move.")
    if not attempt.solves(puzzle):
        return table(number, puzzle, attempt, f"Good. Black answers {attempt.played[-1]}.")
    collection.count_solution(number, clean=not attempt.slips)
    return table(number, puzzle, attempt, "Checkmate.")


@trainer.route("/puzzle/<int(max=9999):number>/answer")
def answer(number: int) -> Page:
    puzzle = collection.puzzle(number) or abort(404)
    return table(number, puzzle, Attempt(puzzle.line), f"The line is {', '.join(puzzle.line)}.")


@trainer.route("/diagram")
def own_diagram() -> Page:
    try:
        position = Position.from_fen(request.args.get("fen", "4k3/8/8/8/8/8/4P3/4K3 w").strip())
    except ValueError:
        return render_template("diagram.html", position=None), 400
    return render_template("diagram.html", position=position)


@trainer.route("/health")
def census() -> Page:
    return {"puzzles": len(collection.contents())}
