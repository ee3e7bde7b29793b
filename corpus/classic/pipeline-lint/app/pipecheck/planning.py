"""Shows what a runner would make of a job's matrix and of its condition."""

import ast
import itertools
import math

import yaml

from .rules import texts

MOST_RUNS = 256
LONGEST_TEXT = 100
GRAMMAR = (
    *(ast.Expression, ast.Name, ast.Load, ast.Constant, ast.List, ast.BoolOp, ast.And, ast.Or),
    *(ast.UnaryOp, ast.Not, ast.Compare, ast.Eq, ast.NotEq, ast.In, ast.NotIn),
)


def runs_of(matrix: bytes) -> list[dict[str, str]]:
    """Values stay as they were typed: version 3.10 is not the number 3.1."""
    axes = yaml.load(matrix, Loader=yaml.BaseLoader)
    if not isinstance(axes, dict) or not 1 <= len(axes) <= 8:
        raise ValueError("A matrix maps one to eight names to lists of values.")
    values = [texts(axis) for axis in axes.values()]
    if any(len(text) > LONGEST_TEXT for text in itertools.chain(axes, *values)):
        raise ValueError(f"A name or a value has at most {LONGEST_TEXT} characters.")
    if not 1 <= math.prod(map(len, values)) <= MOST_RUNS:
        raise ValueError(f"A matrix gives 1 to {MOST_RUNS} runs.")
    return [dict(zip(axes, run, strict=True)) for run in itertools.product(*values)]


def holds(condition: str, branch: str, event: str) -> bool:
    tree = ast.parse(condition.strip(), mode="eval")
    if not all(isinstance(node, GRAMMAR) for node in ast.walk(tree)):
        raise ValueError(condition)
    return bool(eval(compile(tree, "when", "eval"), {"__builtins__": {}}, {"branch": branch, "event": event}))
