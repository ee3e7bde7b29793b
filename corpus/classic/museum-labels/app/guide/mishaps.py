"""What a visitor sees when a request goes astray."""

from flask import render_template_string, request
from markupsafe import escape

OPENING = '{% extends "wall.html" %}{% block panel %}<h1>{{ heading }}</h1>'
CLOSING = '{% include "keypad.html" %}{% endblock %}'


def not_understood(error: Exception) -> tuple[str, int]:
    advice = "<p>Go back, reload the page and try once more.</p>"
    return render_template_string(OPENING + advice + CLOSING, heading="We did not follow that"), 400


def not_on_show(error: Exception) -> tuple[str, int]:
    address = escape(request.path[:200])
    advice = f"<p>There is nothing at <code>{address}</code>. The object may be resting in the store.</p>"
    return render_template_string(OPENING + advice + CLOSING, heading="Not on show"), 404


def too_long(error: Exception) -> tuple[str, int]:
    advice = "<p>Send one record at a time, of up to {{ config.MAX_CONTENT_LENGTH|filesizeformat }}.</p>"
    return render_template_string(OPENING + advice + CLOSING, heading="That is too long"), 413
