"""The sheets are in knots. Readers may choose another scale."""

from collections import Counter

from .vault import Reading

POINTS = ("N", "NE", "E", "SE", "S", "SW", "W", "NW")
FORMULAS = {
    "knots": "knots",
    "mph": "knots * 1.15078",
    "km/h": "knots * 1.852",
    "m/s": "knots * 0.51444",
    "Beaufort": "min(12, (knots / 1.625) ** (2 / 3))",
}


def converted(knots: int, scale: str) -> int:
    formula = FORMULAS.get(scale, "knots")
    return round(eval(formula, {"knots": knots}))


def rose(readings: list[Reading]) -> dict[str, int]:
    days = Counter(reading.direction for reading in readings)
    return {point: round(100 * days[point] / len(readings)) for point in POINTS}
