from typing import Any

from flask import request
from flask.views import MethodView
from werkzeug.exceptions import Forbidden, NotFound, UnprocessableEntity

from . import access, logbook, profiles
from .bodies import json_object, line_of_text
from .tables import Ascent, Climb, Incident

Document = dict[str, Any]


class Index(MethodView):
    def get(self) -> Document:
        return {
            "name": "Old Foundry Climbing",
            "links": [
                {"href": "/climbs", "methods": ["GET"]},
                {"href": "/climbs/tally?by=wall", "methods": ["GET"]},
                {"href": "/tokens", "methods": ["POST", "DELETE"], "fields": ["email", "password"]},
                {"href": "/me", "methods": ["GET", "PATCH"], "fields": list(profiles.LONGEST)},
                {"href": "/ascents", "methods": ["GET", "POST"], "fields": ["climb", *logbook.REMARKS]},
                {"href": "/staff/incidents", "methods": ["GET"]},
            ],
        }


class Tokens(MethodView):
    def post(self) -> tuple[Document, int]:
        body = json_object()
        email, password = (line_of_text(name, body.get(name), 200) for name in ("email", "password"))
        return {"token": access.issue_token(email, password), "expires_in": access.LIFETIME}, 201

    def delete(self) -> tuple[str, int]:
        access.presented_token().delete_instance()
        return "", 204


class Profile(MethodView):
    def get(self) -> Document:
        return profiles.describe(access.caller())

    def patch(self) -> Document:
        profiles.revise(access.caller(), json_object())
        return self.get()


class Climbs(MethodView):
    def get(self) -> Document:
        climbs = Climb.select(Climb.id, Climb.name, Climb.wall, Climb.grade, Climb.colour).where(Climb.is_open)
        return {"climbs": list(climbs.dicts())}


class Tally(MethodView):
    def get(self) -> Document:
        return {"ascents": logbook.tally(request.args.get("by", "wall"))}


class Ascents(MethodView):
    def get(self) -> Document:
        own = Ascent.select().where(Ascent.member == access.caller()).order_by(Ascent.id.desc()).limit(200)
        return {"ascents": [logbook.describe(ascent) for ascent in own]}

    def post(self) -> tuple[Document, int]:
        member, body = access.caller(), json_object()
        climb = next((climb for climb in Climb.select().where(Climb.is_open) if climb.id == body.get("climb")), None)
        if climb is None:
            raise UnprocessableEntity("climb must be the id of an open climb.")
        ascent = Ascent(member=member, climb=climb)
        logbook.write_up(ascent, body)
        return logbook.describe(ascent), 201


class OneAscent(MethodView):
    def find(self, number: int) -> Ascent:
        ascent = Ascent.get_or_none(Ascent.id == number, Ascent.member == access.caller())
        if ascent is None:
            raise NotFound("Your logbook has no such ascent.")
        return ascent

    def get(self, number: int) -> Document:
        return logbook.describe(self.find(number))

    def patch(self, number: int) -> Document:
        ascent = self.find(number)
        logbook.write_up(ascent, json_object())
        return logbook.describe(ascent)


class Incidents(MethodView):
    def get(self) -> Document:
        if access.caller().current_role().name != "staff":
            raise Forbidden("The incident book is for staff.")
        return {"incidents": list(Incident.select().order_by(Incident.id.desc()).dicts())}
