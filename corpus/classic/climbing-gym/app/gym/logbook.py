from typing import Any

from werkzeug.exceptions import BadRequest

from .bodies import line_of_text
from .tables import Ascent, database

REMARKS = {"style": 20, "notes": 500}
GROUPINGS = ("wall", "grade", "colour")


def describe(ascent: Ascent) -> dict[str, Any]:
    return {"url": f"/ascents/{ascent.id}", "climb": ascent.climb.name, "style": ascent.style, "notes": ascent.notes}


def write_up(ascent: Ascent, details: dict[str, Any]) -> None:
    for name, value in details.items():
        if name in REMARKS:
            setattr(ascent, name, line_of_text(name, value, REMARKS[name]))
    ascent.save()


def tally(grouping: str) -> dict[str, int]:
    if grouping not in GROUPINGS:
        raise BadRequest(f"Group by one of: {', '.join(GROUPINGS)}.")
    cursor = database.execute_sql(
        f"SELECT {grouping}, count(ascent.id) FROM climb LEFT JOIN ascent ON ascent.climb_id = climb.id "
        "WHERE is_open GROUP BY 1"
    )
    return dict(cursor.fetchall())
