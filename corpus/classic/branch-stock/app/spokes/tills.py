"""Each shop's till publishes its own shelf count and opening hours."""

import re
from dataclasses import dataclass, field

import requests

COUNT_LINE = re.compile(r"([A-Z]{2}-[0-9]{3}) +([0-9]{1,5})")


class TillOffline(Exception):
    pass


@dataclass
class ShelfReport:
    """A till lists a part and its count on each line. Other lines are notices that the staff typed."""

    counts: dict[str, int] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)

    @classmethod
    def read(cls, listing: str) -> "ShelfReport":
        report = cls()
        for line in filter(None, map(str.strip, listing.splitlines())):
            if counted := COUNT_LINE.fullmatch(line):
                report.counts[counted[1]] = int(counted[2])
            else:
                report.notices.append(line)
        return report


class TillGateway:
    def __init__(self, patience: float) -> None:
        self.patience = patience

    def shelf(self, branch: str) -> ShelfReport:
        address = f"http://{branch}.shops.example.org/till/shelf.txt"
        try:
            answer = requests.get(address, timeout=self.patience, allow_redirects=False)
        except (requests.RequestException, ValueError) as error:
            raise TillOffline from error
        if answer.status_code != 200:
            raise TillOffline
        return ShelfReport.read(answer.text)

    def hours(self, branch: str) -> dict[str, str]:
        address = f"http://{branch}.shops.example.org/till/hours.json"
        try:
            answer = requests.get(address, timeout=self.patience, allow_redirects=False)
            week = answer.json()
        except (requests.RequestException, ValueError):
            return {}
        return week if answer.status_code == 200 and isinstance(week, dict) else {}
