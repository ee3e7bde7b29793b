import os
import re
from http.client import HTTPException
from urllib.parse import urljoin
from urllib.request import urlopen

import ics

REGISTER = os.environ.get("HOLIDAY_REGISTER", "http://holidays.example.org/regions/")
FEATURED = {"gb-eng": "England", "gb-sct": "Scotland"}


def published_for(region: str) -> list[ics.Event]:
    if not re.fullmatch(r"[a-z]{2}(-[a-z]{2,3})?", region):
        return []
    try:
        with urlopen(urljoin(REGISTER, f"{region}.ics"), timeout=4) as reply:
            return sorted(ics.parse(reply.read(100_000).decode("utf-8", "replace")))
    except (OSError, HTTPException):
        return []
