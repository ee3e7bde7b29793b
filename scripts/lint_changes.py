"""Lints the changes to real codebases: lint_changes.py PROOFMARK FOLDER

Upstream's code is not ours to lint, so a changed file may have no complaint beyond those that it had before. FOLDER is
new, and lies below the configuration of ESLint. Both ruff and eslint are on PATH.
"""

import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

Complaints = Counter[tuple[str, str]]


def printed(folder: Path, *command: str) -> str:
    """A linter exits with 1 when it has complaints."""
    done = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, text=True)
    if done.returncode not in (0, 1):
        sys.exit(f"{command[0]} failed in {folder}")
    return done.stdout


def complaints(folder: Path, files: list[str]) -> Complaints:
    found: list[tuple[str, str]] = []
    python, javascript = ([file for file in files if file.endswith(end)] for end in (".py", ".js"))
    if python:
        rules = ["--isolated", "--select", "E4,E7,E9,F", "--target-version", "py312"]
        for problem in json.loads(
            printed(folder, "ruff", "check", "--no-cache", "--output-format=json", *rules, *python)
        ):
            found.append((problem["filename"], problem["code"]))
    if javascript:
        # A codebase's own globals are unknown here, and its style may name every caught error.
        rules = ["--rule", "no-undef: off", "--rule", "no-unused-vars: [error, {caughtErrors: none}]"]
        for result in json.loads(printed(folder, "eslint", "--format=json", *rules, *javascript)):
            found += [(result["filePath"], message["ruleId"]) for message in result["messages"]]
    return Counter((str(Path(file).relative_to(folder)), rule) for file, rule in found)


def main(proofmark: str, work: Path) -> None:
    work.mkdir()
    key = work / "key.json"
    subprocess.run([proofmark, "export", work / "tasks", "--key", key, "--suite", "large"], check=True)
    is_clean = True
    for task in json.loads(key.read_text())["tasks"]:
        name = task["codebase"]["name"]
        ours, theirs = work / "tasks" / task["half"] / task["id"], work / name
        if not theirs.exists():
            subprocess.run([proofmark, "codebase", "source", name, "--out", theirs], check=True)
        new = [file for file in task["files"] if not (theirs / file).exists()]
        edited = [
            file for file in set(task["files"]) - set(new) if (ours / file).read_bytes() != (theirs / file).read_bytes()
        ]
        for file, rule in complaints(ours, new + edited) - complaints(theirs, edited):
            print(f"a change to {file} of {name} breaks the rule {rule}", file=sys.stderr)
            is_clean = False
    sys.exit(0 if is_clean else 1)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]).resolve())
