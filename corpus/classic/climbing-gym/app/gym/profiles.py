from typing import Any

from werkzeug.exceptions import UnprocessableEntity

from .bodies import line_of_text
from .tables import Member

LONGEST = {"nickname": 30, "about": 300, "emergency_contact": 120}
READ_ONLY = {"id", "email", "password_hash", "role", "joined"}


def describe(member: Member) -> dict[str, Any]:
    return {
        "id": member.id,
        "email": member.email,
        "role": member.current_role().name,
        "covering_until": member.covering_until and str(member.covering_until),
        "joined": str(member.joined),
        "nickname": member.nickname,
        "about": member.about,
        "emergency_contact": member.emergency_contact,
    }


def revise(member: Member, changes: dict[str, Any]) -> None:
    for name, value in changes.items():
        if name in READ_ONLY:
            raise UnprocessableEntity(f"{name} cannot be changed here.")
        if name in LONGEST:
            value = line_of_text(name, value, LONGEST[name])
        setattr(member, name, value)
    member.save()
