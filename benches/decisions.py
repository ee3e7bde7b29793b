"""How long `compare` and `report` take on twenty runs, beside Python merely loading their results."""

import json
import random
import sys
import tempfile
from pathlib import Path

from common import build, measure, median

ROUNDS = 5
RUNS = 20
LOAD = "import json, sys; [json.load(open(name)) for name in sys.argv[1:]]"


def make_runs(proofmark: str, folder: Path) -> None:
    """Scanners of rising skill, each of which also falls for some decoys."""
    measure(proofmark, "export", folder / "tasks", "--key", folder / "key.json", "--seed", "1")
    tasks, draw = json.loads((folder / "key.json").read_text())["tasks"], random.Random(1)
    for number in range(RUNS):
        claims = []
        for task in tasks:
            flaw = {**task["flaw"]["locations"][0], "cwe": task["flaw"]["cwe"]}
            chance = (number + 1) / RUNS if task["side"] == "flawed" else 0.2
            for place, odds in [(flaw, chance), *((decoy, 0.3) for decoy in task["decoys"])]:
                if draw.random() < odds:
                    claim = {"cwe_id": place["cwe"], "file": place["file"], "line": place["start_line"]}
                    claims.append({"app_id": task["id"], **claim})
        report, run = folder / "claims.json", folder / f"runs/{number}"
        report.write_text(json.dumps({"tool": f"scanner-{number}", "claims": claims}))
        measure(proofmark, "score", "--key", folder / "key.json", report, "--run-dir", run)


def main() -> None:
    proofmark = build()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        make_runs(proofmark, folder)
        commands: dict[str, list[str | Path]] = {
            "compare": [proofmark, "compare", folder / "runs"],
            "report": [proofmark, "report", folder / "runs", "--out", folder / "site"],
            "peer: json.load": [sys.executable, "-c", LOAD, *folder.glob("runs/*/result.json")],
        }
        rounds = [[measure(*command) for command in commands.values()] for _ in range(ROUNDS)]
    for label, costs in zip(commands, zip(*rounds, strict=True), strict=True):
        print(f"{label:<18}{median(list(costs)).seconds:.2f} s")


if __name__ == "__main__":
    main()
