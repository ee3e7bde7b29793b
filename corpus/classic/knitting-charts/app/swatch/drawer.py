import json
import secrets
from dataclasses import asdict
from pathlib import Path

from .chart import Chart

SAMPLERS = {
    "peerie": Chart(
        "Peerie diamonds", "2024-11-03", {"A": "#f2ead3", "B": "#27496d"}, ["ABAA", "BABA", "ABAA"], ["hat"]
    ),
    "waves": Chart("Little waves", "2025-01-19", {"A": "#ffffff", "B": "#3a8f85"}, ["BBAAAA", "ABBAAB", "AABBBB"], []),
}


class Drawer:
    """One JSON file for each chart."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        if not folder.exists():
            folder.mkdir()
            for code, chart in SAMPLERS.items():
                self._write(code, chart)

    def _write(self, code: str, chart: Chart) -> None:
        partial = self.folder / f"{code}.part"
        partial.write_text(json.dumps(asdict(chart)))
        partial.replace(partial.with_suffix(".json"))

    def put_away(self, chart: Chart) -> str:
        code = secrets.token_hex(6)
        self._write(code, chart)
        return code

    def take_out(self, code: str) -> Chart | None:
        if not code.isalnum():
            return None
        try:
            with open(f"{self.folder}/{code}.json") as stored:
                return Chart(**json.load(stored))
        except OSError:
            return None

    def titles(self) -> dict[str, str]:
        return {path.stem: json.loads(path.read_text())["title"] for path in self.folder.glob("*.json")}
