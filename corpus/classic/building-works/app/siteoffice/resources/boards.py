from flask import Blueprint, request
from flask.typing import ResponseReturnValue
from sqlalchemy import select

from .. import bodies
from ..gate import crew_only
from ..queries import board_at, every, single
from ..schema import boards, cards
from .cards import api as cards_api

api = Blueprint("boards", __name__, url_prefix="/boards")
api.register_blueprint(cards_api, url_prefix="/<int(max=2000000000):board_id>/cards")


@api.post("")
@crew_only
def put_up(project_id: int) -> ResponseReturnValue:
    name = bodies.read({"name": bodies.words(60)}, "name")["name"]
    return single(boards.insert().values(project_id=project_id, name=name).returning(boards)), 201


@api.get("/<int(max=2000000000):board_id>")
@crew_only
def show(**path: int) -> ResponseReturnValue:
    board = board_at(path)
    pinned = every(select(cards.c.id, cards.c.title, cards.c.stage).filter_by(board_id=board["id"]))
    return board | {"cards": [card | {"href": f"{request.path}/cards/{card['id']}"} for card in pinned]}
