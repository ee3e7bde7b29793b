"""Riding weather, from the council's feed."""

import json
import os
from urllib.parse import urljoin
from urllib.request import urlopen

import sheets

FEED = os.environ.get("WEATHER_FEED", "http://weather.example.org/districts/")


def forecast(district: str) -> str | None:
    if all(station.district != district for station in sheets.stations().values()):
        return None
    try:
        with urlopen(urljoin(FEED, district), timeout=3) as reply:
            return str(json.loads(reply.read(4096))["summary"])
    except (OSError, ValueError, KeyError):
        return "No forecast just now"
