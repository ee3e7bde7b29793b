"""Site passes, which are bearer tokens, and who may come onto which project."""

import hashlib
import secrets
import time
from collections.abc import Callable
from functools import wraps

from flask import Blueprint, abort, g, request
from flask.typing import ResponseReturnValue
from sqlalchemy import select
from werkzeug.security import check_password_hash

from . import bodies
from .queries import every, single
from .schema import members, passes, workers

api = Blueprint("gate", __name__)
SHIFT_SECONDS = 10 * 3600
View = Callable[..., ResponseReturnValue]


def digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


@api.post("/passes")
def issue_pass() -> ResponseReturnValue:
    body = bodies.read({"handle": bodies.words(40), "password": bodies.words(200)}, "handle", "password")
    found = every(select(workers).filter_by(handle=body["handle"]))
    if not found or not check_password_hash(found[0]["password_hash"], body["password"]):
        abort(401, "The handle or the password is wrong.")
    token = secrets.token_urlsafe(32)
    entry = passes.insert().values(
        worker_id=found[0]["id"], digest=digest(token), expires=int(time.time()) + SHIFT_SECONDS
    )
    return {"pass": token, **single(entry.returning(passes.c.expires))}, 201


def inspect_pass() -> None:
    token = request.headers.get("Authorization", "").removeprefix("Bearer ")
    found = every(select(passes).where(passes.c.digest == digest(token), passes.c.expires > time.time()))
    if not found:
        abort(401, "Send a current pass as a bearer token.")
    g.worker_id = found[0]["worker_id"]


def crew_only(view: View) -> View:
    @wraps(view)
    def checked(**path: int) -> ResponseReturnValue:
        g.member = single(select(members).filter_by(project_id=path["project_id"], worker_id=g.worker_id))
        return view(**path)

    return checked
