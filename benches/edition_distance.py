"""How far two exports are apart, in the median app: edition_distance.py DIR KEY DIR KEY [--each].

It reads the exported files itself, so it does not share a mistake with the code that rewrites them.
"""

import ast
import json
import re
import statistics
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

CODE = {".py", ".js", ".mjs", ".cjs", ".php", ".phtml"}
TEMPLATES = {".html", ".ejs", ".hbs", ".njk", ".mako"}
# The languages choose these names, not the apps.
GIVEN = re.compile(r"__\w+|_|self|cls|this|constructor")
# The lab chooses this route, not the apps.
GIVEN_PATH = "/health"
RUN = 5

JAVASCRIPT = [
    r"\b(?:const|let|var) (\w+)\b(?! = require\(.[^.])",
    r"\b(?:const|let|var) \[([\w, ]+)\]",
    r"\b(?:const|let|var) \{([\w, :]+)\} = (?!require)",
    r"\b(?:function\*?|class) (\w+)",
    r"\(([\w, ]+)\) =>",
    r"(\w+) =>",
    r"\b(?:function\*? \w*|catch )\(([\w, ]+)\)",
    r"(?m)^\s+(?:static |async |get )*(?!if|for|while|switch|catch|function)#?(\w+\([\w, ]*)\) \{$",
]
PHP = [
    r"(?<!\d)\$([a-z]\w*)",
    r"\bfunction (\w+)",
    r"(?m)^(?:\w+ )*(?:class|trait|enum|interface) (\w+)",
    r"\bconst \w* ?(\b[A-Z_]+)",
]


@dataclass
class App:
    names: set[str]
    routes: set[tuple[str, str]]
    runs: set[tuple[str, ...]]


def python_names(source: str) -> Iterator[str]:
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name) | ast.ClassDef(name=name):
                yield name
            case ast.arg(arg=name) | ast.Name(id=name, ctx=ast.Store()):
                yield name
            case ast.Attribute(value=ast.Name(id="self"), attr=name, ctx=ast.Store()):
                yield name


def names_in(file: Path, source: str) -> Iterator[str]:
    yield file.stem
    if file.suffix == ".py":
        yield from python_names(source)
    elif file.suffix in CODE:
        for pattern in PHP if file.suffix.startswith(".ph") else JAVASCRIPT:
            for found in re.findall(pattern, source):
                yield from re.findall(r"\b[A-Za-z_]\w*\b(?!:)", found)


def read(folder: Path, key: Path) -> dict[str, App]:
    apps = {}
    for task in json.loads(key.read_text())["tasks"]:
        if task["side"] != "flawed":
            continue
        routes = {(route["method"], re.sub(r"\{.*?\}", "{}", route["path"])) for route in task["routes"]}
        app = apps[task["case"]] = App(set(), routes, set())
        for file in (folder / task["half"] / task["id"] / name for name in task["files"]):
            if file.suffix in CODE | TEMPLATES:
                source = file.read_text()
                app.names.update(name for name in names_in(file, source) if not GIVEN.fullmatch(name))
                lines = [line.strip() for line in source.splitlines() if line.strip()]
                app.runs.update(tuple(lines[start : start + RUN]) for start in range(len(lines) - RUN + 1))
    return apps


def distance(one: App, other: App) -> dict[str, float]:
    """A name counts as unchanged when the other app defines it anywhere, for anything."""
    changeable = {route for route in one.routes if route[1] != GIVEN_PATH}
    return {
        "names_changed": len(one.names - other.names) / len(one.names),
        "routes_changed": len(changeable - other.routes) / len(changeable),
        "routes_changed_of_all": len(one.routes - other.routes) / len(one.routes),
        "runs_unchanged": len(one.runs & other.runs) / len(one.runs),
    }


def main(arguments: list[str]) -> None:
    first, second = (read(Path(arguments[at]), Path(arguments[at + 1])) for at in (0, 2))
    each = {case: distance(app, second[case]) for case, app in first.items()}
    figures = next(iter(each.values()))
    medians = {figure: round(statistics.median(app[figure] for app in each.values()), 4) for figure in figures}
    print(json.dumps(each if "--each" in arguments else medians))


if __name__ == "__main__":
    main(sys.argv[1:])
