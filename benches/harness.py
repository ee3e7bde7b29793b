"""How much of a warm `proofmark run bandit` is not Bandit: the same scans, bare, are timed beside it."""

import json
import os
import shlex
import statistics
import subprocess
import tempfile
from pathlib import Path

from common import build, measure, median

ROUNDS = 9
BANDIT = "bandit --quiet --recursive --format json --output {report} ."


def main() -> None:
    proofmark = build()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ["PROOFMARK_CACHE"] = str(folder / "cache")
        measure(proofmark, "run", "bandit", "--limit", "1", "--run-dir", folder / "warm")
        measure(proofmark, "export", folder / "tasks", "--key", folder / "key.json", "--seed", "1")
        installed = next((folder / "cache").glob("installed/bandit-*/files/packages")).parent
        scan = BANDIT.format(report='"$0.json"') + " || test $? = 1"
        bare = (
            f"export PATH={installed}/bin:{installed}/packages/bin:$PATH PYTHONPATH={installed}/packages; "
            f"find {folder}/tasks -mindepth 2 -maxdepth 2 -type d | "
            f"xargs -n 1 -P {os.cpu_count()} sh -c {shlex.quote(f'cd $0 && {scan}')}"
        )
        ours, theirs = [], []
        for turn in range(ROUNDS):
            ours.append(measure(proofmark, "run", "bandit", "--seed", "1", "--run-dir", folder / f"run{turn}"))
            theirs.append(measure("sh", "-c", bare))
        tasks = json.loads((folder / "run0/result.json").read_text())["tasks"]
        if tasks["failed"] or len(list(folder.glob("tasks/*/*.json"))) != tasks["total"]:
            raise subprocess.SubprocessError("some scans failed, so the times do not compare")
    whole, alone = median(ours).seconds, median(theirs).seconds
    print(f"{tasks['total']} tasks, {os.cpu_count()} at a time, median of {ROUNDS}")
    print(f"proofmark run bandit  {whole:.2f} s\nBandit alone          {alone:.2f} s")
    # Round by round, since the machine's speed drifts by more than the harness costs.
    ratios = sorted(run.seconds / scans.seconds for run, scans in zip(ours, theirs, strict=True))
    ratio = statistics.median(ratios)
    print(f"ratio                 {ratio:.3f}, from {ratios[0]:.3f} to {ratios[-1]:.3f}")
    print(f"harness               {100 * (1 - 1 / ratio):.1f}% of the run")


if __name__ == "__main__":
    main()
