"""Prints tests/fixtures/scipy.json: what SciPy's exact tests give on seeded paired differences. Needs SciPy."""

import json
import random

import scipy


def main() -> None:
    draw = random.Random(1)
    examples = []
    for cases in range(2, 17):
        differences = [draw.choice([0, 5, 10, 15, 15, 25, 50, -4, -6, -15, -25]) for _ in range(cases)]
        test = scipy.stats.permutation_test(
            (differences,), sum, permutation_type="samples", n_resamples=float("inf"), vectorized=False
        )
        examples.append({"by": "permutation_test", "differences": differences, "p": test.pvalue})
    for wins, losses in [(1, 0), (5, 0), (6, 0), (9, 1), (12, 12), (20, 9), (3, 31), (60, 0)]:
        p = scipy.stats.binomtest(wins, wins + losses).pvalue
        examples.append({"by": "binomtest", "differences": [15] * wins + [-15] * losses, "p": p})
    rows = ",\n".join(map(json.dumps, examples))
    print(f'{{"scipy": "{scipy.__version__}", "examples": [\n{rows}\n]}}')


if __name__ == "__main__":
    main()
