import json
import re
from collections import Counter
from typing import Any

from markupsafe import Markup, escape

from tables import tables


def count_up(slug: str, questions: list[str]) -> dict[str, Any]:
    replies = [json.loads(row[0]) for row in tables.execute("SELECT choices FROM reply WHERE survey = ?", (slug,))]
    counts = {name: dict(Counter(reply[place] for reply in replies)) for place, name in enumerate(questions)}
    return {"replies": len(replies), "counts": counts}


def pairings(slug: str, questions: list[str], down: str, across: str) -> list[tuple[str, str, int]]:
    left, right = questions.index(down), questions.index(across)
    return tables.execute(
        f"SELECT json_extract(choices, '$[{left}]'), json_extract(choices, '$[{right}]'), count(*) "
        "FROM reply WHERE survey = ? GROUP BY 1, 2",
        (slug,),
    )


def remarks_about(slug: str, topic: str) -> list[str]:
    rows = tables.execute(
        "SELECT remarks FROM reply WHERE survey = ? AND remarks <> '' AND instr(lower(remarks), lower(?)) "
        "ORDER BY rowid DESC LIMIT 100",
        (slug, topic),
    )
    return [row[0] for row in rows]


def underlined(remark: str, topic: str) -> Markup:
    pieces = re.split(f"({re.escape(topic)})", remark, flags=re.IGNORECASE) if topic else [remark]
    html = ""
    for place, piece in enumerate(map(escape, pieces)):
        html += f"<u>{piece}</u>" if place % 2 else f"{piece}"
    return Markup(html)
