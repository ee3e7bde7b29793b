"""Turns an editor's wording into the plain text of one member's mail."""

import re
from typing import Any

from jinja2 import Environment, TemplateError
from sqlalchemy import Row

PLACEHOLDER = re.compile(r"\{\{\s*(\w+)\s*\}\}")


def particulars(club: Row[Any], person: dict[str, str]) -> dict[str, str]:
    return {"club": club.name, "editor": club.editor, **person}


def fill(wording: str, values: dict[str, str]) -> str:
    return PLACEHOLDER.sub(lambda found: values.get(found[1], ""), wording)


def issue_mail(club: Row[Any], person: dict[str, str], subject: str, news: str) -> dict[str, str]:
    values = particulars(club, person)
    return {"to": person["address"], "subject": " ".join(fill(subject, values).split()), "text": fill(news, values)}


def welcome_mail(club: Row[Any], person: dict[str, str]) -> dict[str, str]:
    values = particulars(club, person)
    try:
        text = Environment().from_string(club.welcome).render(values)
    except TemplateError:
        text = club.welcome
    return {"to": person["address"], "subject": f"Welcome to {club.name}", "text": text}
