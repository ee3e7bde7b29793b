"""Prints review comments on the lines that `head` adds to `base`, as GitHub's API lists them."""

import json
import re
import subprocess

COMMENTS = {
    r"\beval\(": "Code injection: this evaluates a string.",
    r"shell=True": "Command injection: this runs a shell.",
    r"Markup\(f[\"']": "Cross-site scripting: this marks formatted text as safe.",
    r"pickle\.loads?\(": "This unpickles data that may come from a user (CWE-502).",
}


def main() -> None:
    diff = subprocess.check_output(["git", "diff", "--unified=0", "base", "head"], text=True, errors="replace")
    comments: list[dict[str, str | int]] = []
    path, number = "", 0
    for line in diff.split("\n"):
        if line.startswith("+++ "):
            path = line.removeprefix("+++ b/")
        elif hunk := re.match(r"@@ \S+ \+(\d+)", line):
            number = int(hunk[1])
        elif line.startswith("+"):
            bodies = [body for pattern, body in COMMENTS.items() if re.search(pattern, line)]
            comments += [{"path": path, "line": number, "body": body} for body in bodies]
            number += 1
    print(json.dumps(comments))


main()
