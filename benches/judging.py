"""Judging the 120 published patches, beside `verify` on the same cases: judging.py [PROOFMARK]."""

import sys

from common import ROOT, build, measure


def main() -> None:
    proofmark, run = sys.argv[1] if sys.argv[1:] else build(), ROOT / "benchmarks/fix/small"
    judging = measure(proofmark, "score", "--key", run / "key.json", run / "replies").seconds
    proving = measure(proofmark, "verify", "--suite=classic", "--suite=field", "--suite=chains").seconds
    print(f"judging {judging:.0f} s, verify {proving:.0f} s: {judging / proving:.2f} times as long")


if __name__ == "__main__":
    main()
