"""Sets words on a card."""

from sqlite3 import Row

from flask import render_template_string
from markupsafe import escape

from .forms import SealForm


def suggested_verse(design: Row, name: str) -> str:
    return render_template_string("<blockquote>" + design["verse"] + "</blockquote>", name=name or "friend")


def letter_draft(design: Row, form: SealForm) -> str:
    lines = form.message.data.strip().splitlines()
    source = (
        '{% extends "studio/preview.html" %}{% block inside %}'
        "<p>Dear {{ form.recipient.data }},</p>"
        f"<p>{'<br>'.join(escape(line) for line in lines)}</p>"
        "<p>From {{ form.sender.data }}</p>"
        "{% endblock %}"
    )
    return render_template_string(source, design=design, form=form)
