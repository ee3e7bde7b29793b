import re
from pathlib import Path

from flask import abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue as Page
from flask_wtf.csrf import validate_csrf
from wtforms import ValidationError

from . import pipelines, solver, wordlists


def list_file(name: str) -> Path:
    return wordlists.FILES.get(name) or abort(404, "There is no such word list.")


def alive() -> Page:
    return "", 200 if all(file.exists() for file in wordlists.FILES.values()) else 503


def start() -> Page:
    return render_template("start.html")


def fit() -> Page:
    file = list_file(request.args.get("list", "everyday"))
    pattern = request.args.get("pattern", "").strip()
    if not 0 < len(pattern) <= 64 or not pattern.isprintable():
        abort(400, "Type the letters that you have, with a question mark for each empty square.")
    words = solver.answers(file, pipelines.fitting(pattern))
    return render_template("answers.html", clue=f"Words that fit {pattern}", words=words)


def anagram() -> Page:
    file = list_file(request.args.get("list", "everyday"))
    fodder = request.args.get("letters", "")[:64]
    return render_template("answers.html", clue=f"Anagrams of {fodder}", words=solver.anagrams(file, fodder))


def browse(name: str) -> Page:
    file = list_file(name)
    length = min(max(request.args.get("length", 4, type=int), 2), 21)
    words = solver.answers(file, pipelines.of_length(length))
    return render_template("answers.html", clue=f"{wordlists.TITLES[name]} ({length})", words=words, browsing=name)


def entry(word: str) -> Page:
    found_in = wordlists.holding(word) or abort(404, "That word is in none of the lists.")
    return render_template("entry.html", word=word, found_in=found_in)


def proposals() -> Page:
    return render_template("propose.html", waiting=wordlists.waiting())


def propose() -> Page:
    try:
        validate_csrf(request.form.get("token"))
    except ValidationError:
        abort(400, "The form has expired. Go back and reload it.")
    name, word = request.form.get("list", ""), request.form.get("word", "").strip()
    if name not in wordlists.TITLES or not re.fullmatch("[A-Za-z]{2,21}", word):
        abort(400, "Choose a list, and give one word of 2 to 21 letters.")
    wordlists.add_proposal(name, word)
    return redirect(url_for("proposals"), 303)
