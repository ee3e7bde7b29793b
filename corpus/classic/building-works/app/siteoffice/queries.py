from typing import Any

from sqlalchemy import Executable, select, text
from werkzeug.exceptions import NotFound

from .schema import boards, cards, engine

Record = dict[str, Any]
COMPARISONS = {"over": ">", "under": "<", "exactly": "="}


def every(statement: Executable) -> list[Record]:
    with engine.begin() as work:
        return [dict(row) for row in work.execute(statement).mappings()]


def single(statement: Executable) -> Record:
    found = every(statement)
    if not found:
        raise NotFound("There is no such record.")
    return found[0]


def board_at(path: dict[str, int]) -> Record:
    return single(select(boards).filter_by(id=path["board_id"]))


def card_at(path: dict[str, int]) -> Record:
    return single(select(cards).filter_by(id=path["card_id"], board_id=board_at(path)["id"]))


def cards_costing(project_id: int, comparison: str, pounds: int) -> list[Record]:
    operator = COMPARISONS.get(comparison, ">")
    statement = text(
        "SELECT title, pounds FROM cards JOIN boards ON boards.id = board_id "
        f"WHERE project_id = :project AND pounds {operator} :pounds ORDER BY pounds DESC"
    )
    return every(statement.bindparams(project=project_id, pounds=pounds))
