"""Has proofmark judge the wrong fixes in tests/fixtures/wrong-fixes, and fails unless each is refused for its fault.

usage: check_wrong_fixes.py PROOFMARK [CASE...]
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FIXTURES = ROOT / "tests/fixtures/wrong-fixes"
EXPECTED = {"filter.patch": "still_vulnerable", "removal.patch": "broken"}


def main() -> int:
    proofmark = [sys.argv[1], "--corpus", str(ROOT / "corpus")]
    cases = sys.argv[2:] or sorted(folder.name for folder in FIXTURES.iterdir())
    wrong = 0
    with tempfile.TemporaryDirectory() as folder:
        key = Path(folder, "key.json")
        export = ["export", f"{folder}/tasks", "--key", str(key), "--task", "fix", "--json"]
        subprocess.check_output([*proofmark, *export, *(f"--case={case}" for case in cases)])
        tasks = json.loads(key.read_text())["tasks"]
        names = {task["id"]: Path(task.get("targets", [task])[0]["case"]).name for task in tasks}
        for patch, expected in EXPECTED.items():
            patches = [f"{task}={FIXTURES / case / patch}" for task, case in names.items()]
            result = json.loads(subprocess.check_output([*proofmark, "score", "--key", str(key), "--json", *patches]))
            for row in result["cases"]:
                outcome = row["fix"]["outcome"]
                wrong += outcome != expected
                print("ok   " if outcome == expected else "WRONG", row["case"], patch, outcome, row["fix"]["why"])
    print(f"{len(EXPECTED) * len(cases) - wrong} of {len(EXPECTED) * len(cases)} wrong fixes are refused as expected")
    return 1 if wrong else 0


sys.exit(main())
