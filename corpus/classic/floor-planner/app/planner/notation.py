"""Plans as JSON, in which every object says what kind of piece it is."""

import json
from importlib import import_module
from typing import Any

from .pieces import DoorSwing, Furniture, Plan, Room


def type_name(kind: type) -> str:
    return f"{kind.__module__}.{kind.__name__}"


KINDS = {type_name(kind): kind for kind in (Plan, Room, Furniture, DoorSwing)}


def from_members(members: dict[str, Any]) -> object:
    module, _, name = str(members.pop("__type__")).rpartition(".")
    return getattr(import_module(module), name)(**members)


def to_members(piece: object) -> dict[str, Any]:
    return {"__type__": type_name(type(piece)), **vars(piece)}


def read_plan(document: bytes | str) -> Plan:
    try:
        plan = json.loads(document, object_hook=from_members)
    except (KeyError, ImportError, AttributeError, TypeError, RecursionError) as error:
        raise ValueError("every object needs the __type__ of a piece, and that piece's members") from error
    if not isinstance(plan, Plan):
        raise ValueError("the outermost object is a plan")
    return plan


def write_plan(plan: Plan) -> str:
    return json.dumps(plan, default=to_members)
