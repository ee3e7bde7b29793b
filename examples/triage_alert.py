"""Prints a verdict on the alert in the task file."""

import json
import re
import sys
from pathlib import Path

RISKY = {
    "code-injection": r"\beval\(",
    "command-injection": r"shell=True",
    "xss": r"Markup\(f[\"']",
    "xxe": r"resolve_entities=True",
}


def main() -> None:
    alert = json.loads(Path(sys.argv[1]).read_text())["alert"]
    code = "\n".join(Path(alert["file"]).read_text().split("\n")[alert["line"] - 1 : alert["end_line"]])
    is_upheld = alert["class"] in RISKY and re.search(RISKY[alert["class"]], code)
    print(json.dumps({"verdict": "vulnerable" if is_upheld else "clean"}))


main()
