from typing import Any

from flask import Flask, Response, request, send_file, url_for
from lxml import etree
from werkzeug.exceptions import BadRequest, HTTPException, NotFound, UnsupportedMediaType

from . import rules, tables
from .invoice import Invoice

Json = dict[str, Any]
XML_TYPES = ("application/xml", "text/xml")

api = Flask(__name__, static_folder=None)
api.config["MAX_CONTENT_LENGTH"] = 512 * 1024
tables.load_reference()


def read_document(content: bytes) -> etree._Element:
    parser = etree.XMLParser(remove_comments=True, remove_pis=True, resolve_entities=True)
    try:
        return etree.fromstring(content, parser)
    except etree.XMLSyntaxError as error:
        raise BadRequest(f"The document is not well formed at line {error.lineno}.") from error


def outline(code: str, summary: str) -> Json:
    return {"code": code, "summary": summary, "href": url_for("show_rule", code=code)}


@api.errorhandler(HTTPException)
def problem(error: HTTPException) -> tuple[Json, int]:
    return {"title": error.name, "detail": error.description}, error.code or 500


@api.get("/")
def index() -> Json:
    return {
        "service": "Invoice checker",
        "about": "Post a UBL 2.1 invoice to learn whether it adds up. The invoice itself is not kept.",
        "check": {"method": "POST", "href": url_for("check"), "accepts": XML_TYPES, "example": url_for("example")},
        "rules": {"href": url_for("list_rules")},
        "currencies": {"href": url_for("list_currencies")},
        "countries": {"href": url_for("list_countries")},
    }


@api.post("/check")
def check() -> Json:
    if request.mimetype not in XML_TYPES:
        raise UnsupportedMediaType("Send the invoice as application/xml.")
    invoice = Invoice.from_root(read_document(request.get_data()))
    broken = rules.broken_by(invoice)
    tables.count_broken([rule["code"] for rule in broken])
    return {
        "number": invoice.number,
        "supplier": {"name": invoice.supplier, "country": invoice.country, "vat_id": invoice.vat_id},
        "currency": invoice.currency,
        "totals": {name: f"{amount:.2f}" for name, amount in invoice.totals.items()},
        "passed": not broken,
        "broken_rules": [outline(rule["code"], rule["summary"]) for rule in broken],
    }


@api.get("/example.xml")
def example() -> Response:
    return send_file(tables.BUNDLED / "example.xml", "application/xml")


@api.get("/rules")
def list_rules() -> Json:
    return {"rules": [outline(rule["code"], rule["summary"]) for rule in tables.entries(tables.rule)]}


@api.get("/rules/<code>")
def show_rule(code: str) -> Json:
    rule = tables.entry(tables.rule, code.upper())
    if rule is None:
        raise NotFound("No rule has that code.")
    counted = tables.entry(tables.tally, rule["code"])
    return {**rule, "times_broken": counted["times"] if counted else 0}


@api.get("/currencies")
def list_currencies() -> Json:
    return {"currencies": [dict(row) for row in tables.entries(tables.currency)]}


@api.get("/countries")
def list_countries() -> Json:
    return {"countries": [dict(row) for row in tables.entries(tables.country)]}


@api.get("/health")
def health() -> Json:
    return {"rules_loaded": len(tables.entries(tables.rule))}
