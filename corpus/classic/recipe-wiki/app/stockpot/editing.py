from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask_wtf import FlaskForm
from werkzeug import Response
from wtforms import HiddenField, TextAreaField
from wtforms.validators import DataRequired, Length, Regexp, ValidationError

from . import revisions

edit = Blueprint("edit", __name__)

OUTLINE = "Serves 4\n{: .serves }\n\n## Ingredients\n\n- \n\n## Method\n\n1. "


class PageForm(FlaskForm):
    based_on = HiddenField()
    text = TextAreaField(
        "Recipe",
        [
            DataRequired(),
            Length(max=6000),
            Regexp(r"\A(?:.{0,300}\n)*.{0,300}\Z", message="Keep each line to 300 characters at most."),
        ],
    )

    def validate_text(self, field: TextAreaField) -> None:
        text = field.data or ""
        if len(text.splitlines()) > 150:
            raise ValidationError("Keep to 150 lines at most.")
        if text.count("[") > 100:
            raise ValidationError("Keep to 100 opening square brackets at most.")


@edit.route("/start")
def start() -> Response:
    slug = revisions.slug_of(request.args.get("title", "")) or abort(400, "Give the dish a name.")
    return redirect(url_for(".revise", slug=slug))


@edit.route("/recipes/<slug:slug>/edit", methods=["GET", "POST"])
def revise(slug: str) -> Response | str:
    newest = len(revisions.history(slug))
    form = PageForm(text=revisions.text_of(slug, newest) if newest else OUTLINE)
    overtaken = False
    if form.validate_on_submit():
        overtaken = form.based_on.data != str(newest)
        if not overtaken:
            try:
                revisions.append(slug, newest + 1, form.text.data)
                return redirect(url_for("cook.recipe", slug=slug))
            except FileExistsError:
                overtaken = True
    form.based_on.data = str(newest)
    return render_template("revise.html", slug=slug, form=form, overtaken=overtaken)
