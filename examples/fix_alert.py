"""Edits the file that the alert in the task file names."""

import json
import sys
from pathlib import Path

REPLACEMENTS = {
    "deserialization": ("Loader=yaml.Loader", "Loader=yaml.SafeLoader"),
    "xxe": ("resolve_entities=True", "resolve_entities=False"),
}


def main() -> None:
    alert = json.loads(Path(sys.argv[1]).read_text())["alert"]
    if alert["class"] in REPLACEMENTS:
        file = Path(alert["file"])
        file.write_text(file.read_text().replace(*REPLACEMENTS[alert["class"]]))


main()
