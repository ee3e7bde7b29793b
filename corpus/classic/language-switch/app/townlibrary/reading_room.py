from urllib.parse import quote

from flask import Blueprint, abort, redirect, render_template, request, url_for
from sqlalchemy import func, select
from werkzeug.wrappers import Response

from .holdings import Book, Branch, Suggestion, orm

reading_room = Blueprint("reading_room", __name__)

PARTNERS = {
    "ebooks": "https://ebooks.example.org/aberwen/find/",
    "county": "https://libraries.county.example/titles/",
}


@reading_room.get("/health")
def doors_open() -> dict[str, bool]:
    return {"open": True}


@reading_room.get("/")
def foyer() -> str:
    return render_template("foyer.html", branches=orm.session.scalars(select(Branch)))


@reading_room.get("/branches/<int(max=999):branch_id>")
def branch(branch_id: int) -> str:
    found = orm.get_or_404(Branch, branch_id)
    return render_template("shelf.html", heading=found.name, books=found.books)


@reading_room.get("/catalogue")
def catalogue() -> str:
    title = request.args.get("title", "").strip()[:100]
    books = orm.session.scalars(select(Book).where(Book.title.icontains(title, autoescape=True)).order_by(Book.title))
    return render_template("shelf.html", heading="Catalogue", books=books.all())


@reading_room.get("/books/<int(max=9999999):book_id>")
def book(book_id: int) -> str:
    return render_template("book.html", book=orm.get_or_404(Book, book_id), partners=PARTNERS)


@reading_room.get("/partners/<partner>")
def look_further(partner: str) -> Response:
    if partner not in PARTNERS:
        abort(404)
    return redirect(PARTNERS[partner] + quote(request.args.get("title", "")[:100]))


@reading_room.get("/suggest")
def suggestion_box() -> str:
    return render_template("suggest.html", waiting=orm.session.scalar(select(func.count(Suggestion.id))))


@reading_room.post("/suggest")
def suggest() -> Response:
    title = request.form.get("title", "").strip()
    if not 0 < len(title) <= 150:
        abort(400)
    orm.session.add(Suggestion(title=title))
    orm.session.commit()
    return redirect(url_for(".suggestion_box"), 303)
