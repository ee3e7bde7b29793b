from flask import Blueprint, Response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from . import db
from .forms import DraftForm, SealForm
from .lettering import letter_draft

studio = Blueprint("studio", __name__)


@studio.after_request
def keep_between_friends(response: Response) -> Response:
    response.headers["Referrer-Policy"] = "same-origin"
    response.headers["X-Robots-Tag"] = "noindex"
    return response


@studio.route("/new/<slug>")
def write(slug: str) -> str:
    return render_template("studio/write.html", design=db.get_design(slug), form=DraftForm(request.args))


@studio.route("/new/<slug>/preview")
def preview(slug: str) -> ResponseReturnValue:
    design = db.get_design(slug)
    draft = DraftForm(request.args)
    if not draft.validate():
        return render_template("studio/write.html", design=design, form=draft), 400
    return letter_draft(design, SealForm(data=draft.data))


@studio.route("/new/<slug>", methods=["POST"])
def seal(slug: str) -> ResponseReturnValue:
    design = db.get_design(slug)
    form = SealForm()
    if not form.validate_on_submit():
        return render_template("studio/write.html", design=design, form=form), 400
    token = db.insert_card(design["slug"], form.recipient.data, form.message.data.strip(), form.sender.data)
    return redirect(url_for("studio.opened", token=token), 303)


@studio.route("/<token>")
def opened(token: str) -> str:
    card = db.get_card(token)
    return render_template("studio/opened.html", design=db.get_design(card["design"]), card=card)
