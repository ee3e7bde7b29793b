"""`proofmark score` on large SARIF reports, beside Python's json.load and sarif-tools."""

import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from common import Cost, build, measure, median

ROUNDS = 5
SARIF_TOOLS = "sarif-tools==3.0.5"
LOAD = "import json, sys; json.load(open(sys.argv[1], encoding='utf-8'))"


def generate(key_file: Path, findings: int, report: Path) -> None:
    """Seeded findings of every class, and of none, on the real files of every task. The rules come last."""
    key = json.loads(key_file.read_text())
    cwes = [members[0] for members in key["classes"].values()] + [20, 400, 703]
    rules = [{"id": f"rule-{cwe}", "properties": {"tags": ["security", f"external/cwe/cwe-{cwe}"]}} for cwe in cwes]
    paths = [f"{task['half']}/{task['id']}/{file}" for task in key["tasks"] for file in task["files"]]
    luck = random.Random(1)
    with report.open("w") as out:
        out.write('{"version": "2.1.0", "runs": [{"results": [\n')
        for number in range(findings):
            rule = luck.randrange(len(rules))
            place = {"artifactLocation": {"uri": luck.choice(paths)}, "region": {"startLine": luck.randint(1, 120)}}
            result = {
                "ruleId": rules[rule]["id"],
                "ruleIndex": rule,
                "level": "warning",
                "message": {"text": f"Input from the request may reach this call unchecked ({number})."},
                "locations": [{"physicalLocation": place}],
            }
            out.write((",\n" if number else "") + json.dumps(result))
        out.write(f'], "tool": {json.dumps({"driver": {"name": "generator", "rules": rules}})}}}]}}\n')


def compare(title: str, report: Path, commands: dict[str, list[str | Path]]) -> list[Cost]:
    """Takes the commands in turn, so that a slow spell of the machine falls on all of them."""
    rounds = [[measure(*command, report) for command in commands.values()] for _ in range(ROUNDS)]
    costs = [median(list(column)) for column in zip(*rounds, strict=True)]
    print(f"{title}, {report.stat().st_size / 1e6:.0f} MB, median of {ROUNDS}")
    for name, cost in zip(commands, costs, strict=True):
        print(f"  {name:16} {cost.seconds:6.2f} s {cost.mebibytes:6.0f} MiB  x{cost.seconds / costs[0].seconds:.1f}")
    return costs


def main() -> None:
    proofmark = build()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        key, report = folder / "key.json", folder / "report.sarif"
        measure(proofmark, "export", folder / "tasks", "--key", key, "--seed", "1")
        subprocess.run([sys.executable, "-m", "venv", folder / "peer"], check=True)
        subprocess.run([folder / "peer/bin/pip", "install", "--quiet", SARIF_TOOLS], check=True)
        score: dict[str, list[str | Path]] = {"proofmark score": [proofmark, "score", "--key", key]}

        generate(key, 100_000, report)
        small = compare("100,000 findings", report, score)[0]
        generate(key, 1_000_000, report)
        large = compare("1,000,000 findings", report, score | {"json.load": [sys.executable, "-c", LOAD]})[0]
        print(f"Ten times the findings take {large.seconds / small.seconds:.1f} times as long")
        generate(key, 360_000, report)
        compare("360,000 findings", report, score | {"sarif summary": [folder / "peer/bin/sarif", "summary"]})


if __name__ == "__main__":
    main()
