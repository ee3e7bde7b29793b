from flask import Blueprint, abort, g, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import select

from .. import bodies
from ..gate import crew_only, inspect_pass
from ..queries import cards_costing, every, single
from ..schema import boards, members, projects, workers
from .boards import api as boards_api

api = Blueprint("projects", __name__, url_prefix="/projects")
api.before_request(inspect_pass)
project = Blueprint("project", __name__, url_prefix="/<int(max=2000000000):project_id>")
project.register_blueprint(boards_api)
api.register_blueprint(project)

ATTENDANCE = {"trade": bodies.words(40), "days_on_site": bodies.words(40)}


@api.get("")
def mine() -> ResponseReturnValue:
    found = every(select(projects).join(members).where(members.c.worker_id == g.worker_id))
    return [row | {"href": url_for(".project.overview", project_id=row["id"])} for row in found]


@project.get("")
@crew_only
def overview(project_id: int) -> ResponseReturnValue:
    crew = select(workers.c.handle, members.c.trade, members.c.days_on_site).join_from(members, workers)
    return single(select(projects).filter_by(id=project_id)) | {
        "crew": every(crew.where(members.c.project_id == project_id)),
        "boards": [
            row | {"href": url_for(".boards.show", project_id=project_id, board_id=row["id"])}
            for row in every(select(boards).filter_by(project_id=project_id))
        ],
        "costs": url_for(".costs", project_id=project_id, compare="over", pounds=0),
        "attendance": {"patch": url_for(".attendance", project_id=project_id), "fields": list(ATTENDANCE)},
    }


@project.get("/costs")
@crew_only
def costs(project_id: int) -> ResponseReturnValue:
    pounds = request.args.get("pounds", 0, type=int)
    if not 0 <= pounds <= 10**7:
        abort(422, "That is not a likely sum.")
    found = cards_costing(project_id, request.args.get("compare", "over"), pounds)
    return {"cards": found, "total": sum(row["pounds"] for row in found)}


@project.patch("/attendance")
@crew_only
def attendance(project_id: int) -> ResponseReturnValue:
    changes = bodies.read(ATTENDANCE)
    return single(members.update().filter_by(id=g.member["id"]).values(**changes).returning(members))
