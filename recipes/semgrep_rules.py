"""Gives Semgrep only the rules that can matter, since it spends minutes on loading a whole repository of them.

semgrep_rules.py collect RULES FILE    once: saves the security rules under RULES in FILE
semgrep_rules.py scan FILE ARGUMENTS   for each task: runs Semgrep with those that are for the files at hand
"""

import json
import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Rule = dict[str, Any]
# In a repository of rules, these are the files that rules are tested on.
TEST_SUFFIXES = {".test", ".fixed"}


def rule_files(root: Path) -> Iterator[Path]:
    for path in sorted(root.rglob("*")):
        is_hidden = any(part.startswith(".") and "semgrep" not in part for part in path.relative_to(root).parts)
        is_test = not TEST_SUFFIXES.isdisjoint(path.suffixes)
        is_given_alone = path.parent == root and path.suffix == ".json"
        if path.is_file() and (path.suffix in (".yaml", ".yml") or is_given_alone) and not is_hidden and not is_test:
            yield path


def is_for_security(rule: Rule) -> bool:
    """A rule that names no category may be for anything, so it stays."""
    metadata = rule.get("metadata") or {}
    return "cwe" in metadata or metadata.get("category", "security") == "security"


def collect(root: Path, target: Path) -> None:
    from ruamel.yaml import YAML, YAMLError
    from semgrep.semgrep_types import LANGUAGE

    known = {key: language.definition.exts for key, language in LANGUAGE.lang_by_key.items()}
    rules: list[Rule] = []
    for path in rule_files(root):
        try:
            documents = list(YAML(typ="safe").load_all(path))
        except YAMLError as error:
            sys.exit(f"{path.relative_to(root)} is not valid YAML: {error}")
        rules += [rule for part in documents if isinstance(part, dict) for rule in part.get("rules") or []]

    kept = []
    for rule in filter(is_for_security, rules):
        endings = [known.get(str(name).lower()) for name in rule.get("languages") or [None]]
        # A language with no endings, such as `generic`, takes every file.
        kept.append(
            {"rule": rule, "endings": [end for some in endings if some for end in some] if all(endings) else [""]}
        )
    if not kept:
        sys.exit("there is no security rule in what --with rules names")
    target.write_text(json.dumps(kept, default=str))
    print(f"Took {len(kept)} of {len(rules)} rules, and left out those that are not for security")


def scan(collected: Path, arguments: list[str]) -> None:
    names, entries = {path.name for path in Path().rglob("*")}, json.loads(collected.read_text())
    wanted = [entry for entry in entries if any(name.endswith(tuple(entry["endings"])) for name in names)]
    with tempfile.NamedTemporaryFile("w", suffix=".json", delete=False) as config:
        # With none, Semgrep itself says that no rule applies, and the task fails.
        json.dump({"rules": [entry["rule"] for entry in wanted or entries[:1]]}, config)
    os.execvp("semgrep", ["semgrep", "scan", "--config", config.name, *arguments])


if __name__ == "__main__":
    if sys.argv[1] == "collect":
        collect(Path(sys.argv[2]), Path(sys.argv[3]))
    else:
        scan(Path(sys.argv[2]), sys.argv[3:])
