from flask import abort, redirect, render_template, request, session, url_for
from werkzeug.wrappers import Response

from guide import accessions, loans
from guide.accessions import ROOMS, Language
from guide.cards import RecordCard, VerdictCard


def visitors_language() -> Language:
    if chosen := request.args.get("lang", type=Language):
        session["lang"] = chosen.value
    return Language(session.get("lang", "en"))


def doors_open() -> str:
    return f"{len(accessions.run('SELECT number FROM object'))} objects on show"


def foyer() -> str:
    return render_template("foyer.html", rooms=ROOMS)


def walk_round(room: int) -> str:
    labels = accessions.labels(visitors_language(), room=room) or abort(404)
    return render_template("room.html", name=ROOMS[room], labels=labels)


def keypad() -> Response:
    number = request.args.get("number", type=int)
    if number is None or not 0 < number < 10_000:
        abort(400)
    return redirect(url_for("read_label", number=number))


def read_label(number: str) -> str:
    (label,) = accessions.labels(visitors_language(), number=number) or abort(404)
    return render_template("label.html", label=label, card=VerdictCard(), verdicts=accessions.verdicts(number))


def give_verdict(number: str) -> Response:
    card = VerdictCard(request.form)
    if not card.validate() or not accessions.labels(Language.ENGLISH, number=number):
        abort(400)
    accessions.count_verdict(number, card.answer.data)
    return redirect(url_for("read_label", number=number))


def try_a_label() -> str:
    card = RecordCard(request.form)
    if request.method != "POST":
        return render_template("lenders.html", card=card)
    if not card.validate():
        abort(400)
    return render_template("lenders.html", card=card, label=loans.draft_label(card.record.data) or abort(400))
