"""Filters for the templates."""

import re
from datetime import date

from markupsafe import Markup, escape


def ago(day: date) -> str:
    days = (date.today() - day).days
    return {0: "today", 1: "yesterday"}.get(days, f"{days} days ago")


def paragraphs(text: str) -> Markup:
    blocks = re.split(r"\n{2,}", text.strip().replace("\r\n", "\n"))
    broken = ["<br>".join(block.split("\n")) for block in blocks]
    return Markup("".join(f"<p>{block}</p>" for block in broken))


def marked(text: str, term: str) -> Markup:
    pieces = re.split(f"({re.escape(term)})", text, flags=re.IGNORECASE) if term else [text]
    runs = [escape(piece) for piece in pieces]
    return Markup("".join(f"<mark>{run}</mark>" if place % 2 else run for place, run in enumerate(runs)))
