from flask import Blueprint
from flask.typing import ResponseReturnValue

from .. import bodies
from ..gate import crew_only
from ..queries import board_at, card_at, single
from ..schema import cards

api = Blueprint("cards", __name__)

FIELDS: dict[str, bodies.Rule] = {
    "title": bodies.words(120),
    "details": bodies.words(2000),
    "stage": lambda value: value in ("waiting", "doing", "done"),
    "pounds": lambda value: type(value) is int and 0 <= value <= 10**7,
}


@api.post("")
@crew_only
def pin(**path: int) -> ResponseReturnValue:
    board = board_at(path)
    card = single(cards.insert().values(board_id=board["id"], **bodies.read(FIELDS, "title")).returning(cards))
    return card | {"board": board["name"]}, 201


@api.get("/<int(max=2000000000):card_id>")
@crew_only
def show(**path: int) -> ResponseReturnValue:
    return card_at(path)


@api.patch("/<int(max=2000000000):card_id>")
@crew_only
def amend(**path: int) -> ResponseReturnValue:
    return single(cards.update().filter_by(id=card_at(path)["id"]).values(**bodies.read(FIELDS)).returning(cards))
