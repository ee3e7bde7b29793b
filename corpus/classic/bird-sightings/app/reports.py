"""Turns what observers send into sightings."""

import re
import secrets
from datetime import date

from checklist import SPECIES
from fieldbook import Document


class BadReport(Exception):
    pass


def from_report(report: object) -> Document:
    match report:
        case {"species": str(code), "place": str(place), "day": str(day), "count": int(count), **rest}:
            if code not in SPECIES:
                raise BadReport("The species must be a code from the checklist.")
            if not 1 <= count <= 50_000:
                raise BadReport("The count must lie between 1 and 50000.")
            if not place.strip():
                raise BadReport("Say where the bird was.")
            sighting = {
                "_id": secrets.token_hex(8),
                "species": code,
                "place": wording(place, 80),
                "day": past_day(day),
                "count": int(count),
                "observer": wording(rest.get("observer", "anonymous"), 40),
                "notes": wording(rest.get("notes", ""), 500),
                "private": bool(rest.get("private")) or SPECIES[code].protected,
            }
            if sighting["private"]:
                sighting["share_code"] = secrets.token_urlsafe(16)
            return sighting
    raise BadReport("A report needs a species, a place, a day and a count.")


def from_notebook(page: object) -> list[Document]:
    match page:
        case {"birds": dict(birds), **heading} if birds:
            return [from_report({**heading, "species": code, "count": tally(count)}) for code, count in birds.items()]
    raise BadReport("A page needs a place, a day and a table of birds.")


def tally(count: object) -> int:
    if isinstance(count, str) and re.fullmatch(r"[0-9]{1,5}", count):
        return int(count)
    raise BadReport("Each bird needs a count.")


def wording(value: object, longest: int) -> str:
    if isinstance(value, str) and len(value) <= longest:
        return " ".join(value.split())
    raise BadReport(f"Expected text of at most {longest} characters.")


def past_day(text: str) -> str:
    try:
        day = date.fromisoformat(text)
    except ValueError:
        raise BadReport("Write the day as 2025-05-04.") from None
    if day > date.today():
        raise BadReport("That day is still to come.")
    return day.isoformat()
