"""As much of iCalendar as an agenda needs. Times are taken as the provider wrote them."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from uuid import NAMESPACE_URL, uuid5


@dataclass(frozen=True, order=True)
class Event:
    start: datetime
    timed: bool
    summary: str
    place: str


def event_from(fields: dict[str, str]) -> Event:
    stamp = fields.get("DTSTART", "").removesuffix("Z")
    timed = "T" in stamp
    start = datetime.strptime(stamp, "%Y%m%dT%H%M%S" if timed else "%Y%m%d")
    return Event(start, timed, fields.get("SUMMARY", "Untitled"), fields.get("LOCATION", ""))


def parse(text: str) -> list[Event]:
    events = []
    fields: dict[str, str] = {}
    for line in re.sub(r"\r?\n[ \t]", "", text).splitlines():
        name, _, value = line.partition(":")
        if line == "BEGIN:VEVENT":
            fields = {}
        elif line == "END:VEVENT":
            with suppress(ValueError):
                events.append(event_from(fields))
        else:
            fields[name.partition(";")[0]] = re.sub(r"\\([,;\\])", r"\1", value)
    return events


def write(events: list[Event]) -> str:
    lines = ["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//One Diary//EN"]
    for event in events:
        summary, place = (re.sub(r"([,;\\])", r"\\\1", text) for text in (event.summary, event.place))
        start = f":{event.start:%Y%m%dT%H%M%S}" if event.timed else f";VALUE=DATE:{event.start:%Y%m%d}"
        lines += ["BEGIN:VEVENT", f"UID:{uuid5(NAMESPACE_URL, repr(event))}", f"DTSTART{start}"]
        lines += [f"SUMMARY:{summary}", f"LOCATION:{place}", "END:VEVENT"]
    return "\r\n".join([*lines, "END:VCALENDAR", ""])
