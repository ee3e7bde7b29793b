"""The pages that a cook reads."""

from collections import Counter

from flask import Blueprint, abort, render_template, request

from . import presentation, revisions

cook = Blueprint("cook", __name__)


@cook.app_template_filter()
def dish(slug: str) -> str:
    return slug.replace("-", " ").capitalize()


@cook.route("/")
def contents() -> str:
    return render_template("contents.html", slugs=revisions.slugs())


@cook.route("/recipes/<slug:slug>")
def recipe(slug: str) -> str:
    newest = len(revisions.history(slug))
    number = request.args.get("revision", newest, type=int)
    if not 1 <= number <= newest:
        abort(404)
    body = presentation.recipe_html(revisions.text_of(slug, number))
    return render_template("recipe.html", slug=slug, body=body, outdated=number < newest)


@cook.route("/recipes/<slug:slug>/history")
def history(slug: str) -> str:
    return render_template("history.html", slug=slug, history=revisions.history(slug) or abort(404))


@cook.route("/recipes/<slug:slug>/changes/<int:number>")
def changes(slug: str, number: int) -> str:
    if not 1 <= number <= len(revisions.history(slug)):
        abort(404)
    before = revisions.text_of(slug, number - 1) if number > 1 else ""
    table = presentation.side_by_side(before, revisions.text_of(slug, number))
    return render_template("changes.html", slug=slug, number=number, table=table)


@cook.route("/shopping")
def shopping() -> str:
    titles = request.args.getlist("dish")[:20]
    needed = Counter(line for title in titles for line in revisions.ingredients(title))
    return render_template("shopping.html", needed=sorted(needed.items()))
