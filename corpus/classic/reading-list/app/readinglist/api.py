from dataclasses import asdict
from typing import Any

from flask import Flask, Response, jsonify, request, url_for
from werkzeug.exceptions import HTTPException

from .errors import ServiceError
from .services import archive, embeds, links, previews

Json = dict[str, Any]

app = Flask(__name__)
app.config["MAX_CONTENT_LENGTH"] = 4096
links.create_table()


def represent(link: links.Link) -> Json:
    related = {"self": "show_link", "embed": "embed_link", "archived": "archived_link"}
    return asdict(link) | {"links": {name: url_for(view, link_id=link.id) for name, view in related.items()}}


def posted_text(key: str, longest: int) -> str:
    try:
        body = request.get_json()
    except RecursionError:
        body = None
    value = body.get(key) if isinstance(body, dict) else None
    if not isinstance(value, str) or not value.isprintable() or not 0 < len(value.strip()) <= longest:
        raise ServiceError(f"'{key}' must be a line of 1 to {longest} characters.")
    return value.strip()


@app.errorhandler(ServiceError)
def service_error(error: ServiceError) -> tuple[Json, int]:
    return {"error": str(error)}, error.status


@app.errorhandler(HTTPException)
def http_error(error: HTTPException) -> tuple[Json, int]:
    return {"error": error.name}, error.code or 500


@app.get("/")
def page() -> Response:
    return app.send_static_file("index.html")


@app.get("/health")
def health() -> Response:
    return jsonify(up=True)


@app.get("/api")
def index() -> Response:
    return jsonify(
        links=url_for("list_links"),
        topics={topic: url_for("list_links", topic=topic) for topic in links.TOPICS},
        preview=url_for("preview", url="http://essays.example.org/slow-rivers"),
        suggest={"method": "POST", "href": url_for("suggest_link"), "fields": ["url", "title", "topic"]},
    )


@app.get("/api/preview")
def preview() -> Response:
    return jsonify(previews.describe(request.args.get("url", "")))


@app.get("/api/links")
def list_links() -> Response:
    return jsonify(items=[represent(link) for link in links.newest(request.args.get("topic"))])


@app.post("/api/links")
def suggest_link() -> tuple[Response, int]:
    link = links.add(posted_text("url", 500), posted_text("title", 160), posted_text("topic", 20))
    return jsonify(represent(link)), 201


@app.get("/api/links/<int:link_id>")
def show_link(link_id: int) -> Response:
    return jsonify(represent(links.get(link_id)))


@app.get("/api/links/<int:link_id>/embed")
def embed_link(link_id: int) -> Response:
    html = embeds.snippet(links.get(link_id), request.args.get("style", "inline"))
    return jsonify(html=html, styles=list(embeds.STYLES))


@app.get("/api/links/<int:link_id>/archived")
def archived_link(link_id: int) -> Response:
    return jsonify(archived=archive.has_copy(links.get(link_id).url))
