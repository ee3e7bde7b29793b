"""What editions cost and what they hide: the time of an export, their distance, a memoriser's score and Bandit's."""

import itertools
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from common import ROOT, build, measure, median

ROUNDS = 5
# Far apart, since neighbouring seeds are made to differ.
SEEDS = ["1", "2026", "40961", "777777", "123456789"]

SUITES = ["--suite=classic", "--suite=field", "--suite=chains"]


def output(*command: str | Path) -> Any:
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)


def script(name: str, *arguments: Path) -> Any:
    return output(sys.executable, ROOT / "benches" / name, *arguments)


def files(folder: Path, name: str) -> tuple[Path, Path]:
    return folder / name, folder / f"{name}.json"


def times(proofmark: str, folder: Path) -> None:
    def export(name: str, *flags: str) -> Any:
        tasks, key = files(folder, name)
        return measure(proofmark, "export", tasks, "--key", key, *SUITES, *flags)

    costs = [(export(f"e{turn}", "--edition"), export(f"p{turn}")) for turn in range(ROUNDS)]
    for name, column in zip(["export --edition", "export"], zip(*costs, strict=True), strict=True):
        cost = median(list(column))
        print(f"{name}: {cost.seconds:.2f} s, {cost.mebibytes:.0f} MiB")


def distances(folder: Path) -> None:
    groups = {"from the published": [("p0", seed) for seed in SEEDS], "between": list(itertools.combinations(SEEDS, 2))}
    for name, pairs in groups.items():
        found = [script("edition_distance.py", *files(folder, a), *files(folder, b)) for a, b in pairs]
        print(name, {figure: [pick(row[figure] for row in found) for pick in (min, max)] for figure in found[0]})


def memory(proofmark: str, folder: Path) -> None:
    for name in ["p1", *SEEDS]:
        tasks, key = files(folder, name)
        (folder / "claims").write_text(json.dumps(script("memoriser.py", *files(folder, "p0"), tasks)))
        result = output(proofmark, "score", "--key", key, folder / "claims", "--access", "source", "--json")
        print(f"memoriser on {name}: {result['score']}")


def bandit(proofmark: str, folder: Path) -> None:
    def verdicts(name: str, *flags: str) -> list[object]:
        result = output(proofmark, "run", "bandit", *SUITES, "--run-dir", folder / name, "--json", *flags)
        print(f"bandit on {name}: {result['supported']}")
        tasks = json.loads((folder / name / "key.json").read_text())["tasks"]
        python = {task["case"] for task in tasks if task["language"] == "python"}
        rows = [row for row in result["cases"] if row["case"] in python]
        return [(row["flawed"]["verdict"], row["twin"]["verdict"], len(row["decoys_hit"])) for row in rows]

    published = verdicts("published")
    for seed in SEEDS:
        rows = verdicts(f"edition-{seed}", "--edition", "--seed", seed)
        print(f"  the same on {sum(a == b for a, b in zip(published, rows, strict=True))} of {len(rows)} cases")


def main() -> None:
    proofmark = build()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        times(proofmark, folder)
        for seed in SEEDS:
            tasks, key = files(folder, seed)
            measure(proofmark, "export", tasks, "--key", key, "--suite", "all", "--edition", "--seed", seed)
        distances(folder)
        memory(proofmark, folder)
        bandit(proofmark, folder)


if __name__ == "__main__":
    main()
