"""Labels for home-made preserves."""

import os
from datetime import date
from pathlib import Path
from uuid import UUID

from flask import Flask, Response, abort, redirect, request, url_for
from flask.typing import ResponseValue
from flask_wtf.csrf import CSRFProtect, generate_csrf
from mako.lookup import TemplateLookup
from mako.template import Template

import pantry
import press

BORDERS = {"plain": "-", "double": "=", "stars": "*", "waves": "~"}

kitchen = Flask(__name__)
kitchen.config |= {"SECRET_KEY": os.environ["SECRET_KEY"], "MAX_CONTENT_LENGTH": 8192, "SESSION_COOKIE_SAMESITE": "Lax"}
CSRFProtect(kitchen)
pages = TemplateLookup([str(Path(__file__).with_name("pages"))], default_filters=["h"], strict_undefined=True)


def page(name: str, **values: object) -> str:
    return pages.get_template(f"{name}.mako").render(url_for=url_for, **values)


def printout(text: str) -> Response:
    return Response(text, mimetype="text/plain", headers={"X-Content-Type-Options": "nosniff"})


def chosen_kind() -> str:
    kind = request.values.get("kind", "jam")
    return kind if kind in pantry.WEEKS_IT_KEEPS else abort(400, "Choose a kind of preserve from the list.")


def chosen_day() -> date:
    day = request.values.get("made", date.today(), type=date.fromisoformat)
    return day if 2000 <= day.year <= 2100 else abort(400, "Check the year.")


def chosen_number(name: str, usual: int, most: int) -> int:
    return max(1, min(most, request.args.get(name, usual, type=int)))


@kitchen.get("/health")
def simmering() -> Response:
    return printout("simmering")


@kitchen.get("/")
def designer() -> str:
    return page("designer", kinds=pantry.WEEKS_IT_KEEPS, borders=BORDERS)


@kitchen.get("/keeping-times")
def keeping_times() -> str:
    return page("keeping", weeks=pantry.WEEKS_IT_KEEPS)


@kitchen.get("/preview")
def preview() -> Response:
    text = "\n".join(request.args.get("text", "")[:200].strip().splitlines())
    rule = BORDERS.get(request.args.get("border", ""), "-") * 32
    kind, made = chosen_kind(), chosen_day()
    label = Template("${rule}\n" + text + "\nHome-made ${kind}\nBest before ${until}\n${rule}\n")
    return printout(label.render(rule=rule, kind=kind, until=pantry.best_before(kind, made)))


@kitchen.get("/batches/new")
def batch_form() -> str:
    return page("keep", kinds=pantry.WEEKS_IT_KEEPS, token=generate_csrf())


@kitchen.post("/batches")
def keep_batch() -> ResponseValue:
    text = " ".join(request.form.get("text", "").split())
    if not 0 < len(text) <= 200 or not text.isprintable():
        abort(400, "A label has room for up to 200 letters.")
    reference = pantry.shelve({"text": text, "kind": chosen_kind(), "made": chosen_day().isoformat()})
    return redirect(url_for("batch_card", reference=reference), 303)


@kitchen.get("/batches/<uuid:reference>")
def batch_card(reference: UUID) -> str:
    return page("batch", batch=pantry.fetch(reference) or abort(404), reference=reference)


@kitchen.get("/batches/<uuid:reference>/sheet")
def batch_sheet(reference: UUID) -> Response:
    batch = pantry.fetch(reference) or abort(404)
    lines = [batch["text"], f"Best before {pantry.best_before(batch['kind'], date.fromisoformat(batch['made']))}"]
    return printout(press.sheet(lines, chosen_number("copies", 12, 60), chosen_number("across", 3, 4)))


@kitchen.get("/lids")
def lids() -> Response:
    name = " ".join(request.args.get("name", "")[:60].split())
    return printout(press.lid_stickers(name, chosen_number("jars", 6, 60), "numbered" in request.args))
