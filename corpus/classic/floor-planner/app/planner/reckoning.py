"""Small sums for people with a tape measure in the other hand."""

import re

import yaml

USUAL_SIZES = {"sofa": (210, 95), "armchair": (85, 90), "double bed": (140, 200), "desk": (120, 60), "chair": (45, 50)}
ARITHMETIC = re.compile(r"[0-9.+\-*/() ]{1,80}")


def length_of(working: str) -> float:
    if not ARITHMETIC.fullmatch(working) or "**" in working:
        raise ValueError("use numbers, brackets and the four signs")
    try:
        return round(float(eval(working, {})), 1)
    except (SyntaxError, TypeError, ArithmeticError) as error:
        raise ValueError("that sum has no answer") from error


def floor_needed(inventory: bytes) -> float:
    """Square metres for a removal firm's inventory, which has lines such as `chair: 4`."""
    if len(inventory) > 2000:
        raise ValueError("an inventory is at most 2000 bytes")
    try:
        counts = yaml.load(inventory, Loader=yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError, OverflowError) as error:
        raise ValueError("the inventory is not YAML") from error
    if not isinstance(counts, dict):
        raise ValueError("the inventory gives a count for each kind of furniture")
    total = 0
    for name, count in counts.items():
        if name not in USUAL_SIZES or not isinstance(count, str) or not re.fullmatch("[0-9]{1,2}", count):
            raise ValueError("name furniture from the catalogue, with counts up to 99")
        width, depth = USUAL_SIZES[name]
        total += width * depth * int(count)
    return total / 10_000
