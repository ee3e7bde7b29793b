"""How much of a warm `proofmark run bandit` is not Bandit: the same scans, bare, are timed beside it.

Usage: harness.py [SUITE [ROUNDS]]
"""

import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from common import build, measure, median

BANDIT = "bandit --quiet --recursive --format json --output {report} ."


def main(suite: str = "classic", rounds: str = "9") -> None:
    proofmark, chosen = build(), ["--suite", suite, "--seed", "1"]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ["PROOFMARK_CACHE"] = str(folder / "cache")
        measure(proofmark, "run", "bandit", "--limit", "1", "--run-dir", folder / "warm")
        measure(proofmark, "export", folder / "cold", "--key", folder / "cold.json", *chosen)
        export = measure(proofmark, "export", folder / "tasks", "--key", folder / "key.json", *chosen)
        copy = measure("cp", "-r", folder / "tasks", folder / "copy")
        # Bandit's recipe is given only the tasks in Python.
        key = json.loads((folder / "key.json").read_text())
        scanned = [
            f"{folder}/tasks/{task['half']}/{task['id']}" for task in key["tasks"] if task["language"] == "python"
        ]
        installed = next((folder / "cache").glob("installed/bandit-*/files/packages")).parent
        scan = BANDIT.format(report='"$0.json"') + " || test $? = 1"
        bare = (
            f"export PATH={installed}/bin:{installed}/packages/bin:$PATH PYTHONPATH={installed}/packages; "
            f"echo {shlex.join(scanned)} | "
            f"xargs -n 1 -P {os.cpu_count()} sh -c {shlex.quote(f'cd $0 && {scan}')}"
        )
        ours, theirs = [], []
        for turn in range(int(rounds)):
            ours.append(measure(proofmark, "run", "bandit", *chosen, "--run-dir", folder / f"run{turn}"))
            theirs.append(measure("sh", "-c", bare))
        tasks = json.loads((folder / "run0/result.json").read_text())["tasks"]
        if tasks["failed"] or len(list(folder.glob("tasks/*/*.json"))) != len(scanned):
            raise subprocess.SubprocessError("some scans failed, so the times do not compare")
    whole, alone = median(ours).seconds, median(theirs).seconds
    print(f"a warm export takes {export.seconds:.2f} s, and copying its files {copy.seconds:.2f} s")
    print(f"{len(scanned)} tasks, {os.cpu_count()} at a time, median of {rounds}")
    print(f"proofmark run bandit  {whole:.2f} s\nBandit alone          {alone:.2f} s")
    # Round by round, since the machine's speed drifts by more than the harness costs.
    ratios = sorted(run.seconds / scans.seconds for run, scans in zip(ours, theirs, strict=True))
    ratio = statistics.median(ratios)
    print(f"ratio                 {ratio:.3f}, from {ratios[0]:.3f} to {ratios[-1]:.3f}")
    print(f"harness               {100 * (1 - 1 / ratio):.1f}% of the run")


if __name__ == "__main__":
    main(*sys.argv[1:])
