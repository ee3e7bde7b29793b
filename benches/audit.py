"""How the time of `audit --files-only` grows with the corpus: audit.py [PROOFMARK], by default the release build."""

import json
import random
import shutil
import string
import subprocess
import sys
import tempfile
from pathlib import Path

from common import ROOT, build, measure, median

ROUNDS = 3
SIZES = [120, 240, 480, 1200]
OWN_WORDS = 50


def write_corpus(folder: Path, size: int) -> None:
    """One suite of copies of the small cases. Each gets words of its own, since a real vocabulary grows too."""
    shipped, chance = sorted(path.parent for path in ROOT.glob("corpus/*/*/fix.patch")), random.Random(1)
    for number in range(size):
        case = shipped[number % len(shipped)]
        copy = shutil.copytree(case, folder / "classic" / f"{case.name}-{number}")
        words = ("".join(chance.choices(string.ascii_lowercase, k=8)) for _ in range(OWN_WORDS))
        (copy / "app/words.txt").write_text(" ".join(words))


def main() -> None:
    proofmark, seconds = sys.argv[1] if sys.argv[1:] else build(), []
    for size in SIZES:
        with tempfile.TemporaryDirectory() as name:
            corpus, report = Path(name, "corpus"), Path(name, "audit.json")
            write_corpus(corpus, size)
            # 1 means that it found problems, as it must among copies.
            script = '"$0" audit --files-only --json --corpus "$1" >"$2" || test $? = 1'
            cost = median([measure("sh", "-c", script, proofmark, corpus, report) for _ in range(ROUNDS)])
            if any(problem["kind"] == "unresolved" for problem in json.loads(report.read_text())["problems"]):
                raise subprocess.SubprocessError("some cases did not load, so the times do not compare")
        seconds.append(cost.seconds)
        print(f"{size:>5} cases  {cost.seconds:.2f} s, {cost.mebibytes:.0f} MiB, {seconds[-1] / seconds[0]:.1f} times")


if __name__ == "__main__":
    main()
