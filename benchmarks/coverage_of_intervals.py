"""How often each 95% interval holds the truth, in simulated test sets. Prints a Markdown table.

Negatives score N(0, 1) and positives N(d, 1), so every true value is known. Model a has an AUROC of 0.90
and model b of 0.85, their errors correlate at 0.7, and each has the threshold that gives a recall of 0.8.
"""

import sys
from typing import Any

import numpy as np
from scipy.integrate import quad
from scipy.stats import norm

import evalkit as ek

SETTINGS = [(200, 0.27), (1000, 0.27), (200, 0.05), (1000, 0.05)]
AUROC_A, AUROC_B, CORRELATION, RECALL = 0.90, 0.85, 0.7, 0.8
SHIFT_A, SHIFT_B = np.sqrt(2) * norm.ppf([AUROC_A, AUROC_B])
THRESHOLD_A, THRESHOLD_B = SHIFT_A - norm.ppf(RECALL), SHIFT_B - norm.ppf(RECALL)
COSTS: dict[str, Any] = {"fp_cost": 1, "fn_cost": 9}
AIM = (93, 97)


def true_values(prevalence: float) -> dict[str, float]:
    def precision(threshold: float) -> float:
        found = prevalence * norm.sf(threshold - SHIFT_A)
        return found / (found + (1 - prevalence) * norm.sf(threshold))

    tp, fn = prevalence * RECALL, prevalence * (1 - RECALL)
    fp, fp_b = (1 - prevalence) * norm.sf([THRESHOLD_A, THRESHOLD_B])
    return {
        "recall": RECALL,
        "precision": precision(THRESHOLD_A),
        "specificity": norm.cdf(THRESHOLD_A),
        "accuracy": 1 - fp - fn,
        "auroc": AUROC_A,
        "average_precision": quad(lambda t: precision(t) * norm.pdf(t - SHIFT_A), -8, 10)[0],
        "f1": 2 * tp / (2 * tp + fp + fn),
        "cost": COSTS["fp_cost"] * fp + COSTS["fn_cost"] * fn,
        "auroc difference": AUROC_A - AUROC_B,
        "cost difference": COSTS["fp_cost"] * (fp - fp_b),
    }


def draw_cases(rng: np.random.Generator, rows: int, prevalence: float) -> tuple[Any, Any, Any]:
    """Drawn again until it has two positives, the fewest for which an interval is given."""
    while (y := rng.random(rows) < prevalence).sum() < 2:
        pass
    noise = rng.multivariate_normal([0, 0], [[1, CORRELATION], [CORRELATION, 1]], rows)
    return y, SHIFT_A * y + noise[:, 0], SHIFT_B * y + noise[:, 1]


def intervals(rng: np.random.Generator, rows: int, prevalence: float) -> dict[tuple[str, str], ek.Interval]:
    y, a, b = draw_cases(rng, rows, prevalence)
    s = ek.sweep(y, a)
    found = {
        ("Wilson", name): s.at(THRESHOLD_A).interval(name)
        for name in ("recall", "precision", "specificity", "accuracy")
    }
    found["DeLong", "auroc"] = s.interval("auroc")
    found["DeLong", "auroc difference"] = ek.compare_auroc(y, a, b).difference
    for name in ("auroc", "average_precision"):
        found["bootstrap", name] = ek.bootstrap(y, a, name, random_state=rng)
    for name, costs in [("recall", {}), ("f1", {}), ("cost", COSTS)]:
        found["bootstrap", name] = ek.bootstrap(y, a, name, threshold=THRESHOLD_A, random_state=rng, **costs)
    found["bootstrap", "auroc difference"] = ek.bootstrap_difference(y, a, b, "auroc", random_state=rng)
    paired = {"threshold_a": THRESHOLD_A, "threshold_b": THRESHOLD_B, **COSTS}
    found["bootstrap", "cost difference"] = ek.bootstrap_difference(
        y, a, b, "cost", random_state=rng, **paired
    )

    # The same number of rows, but from 40% as many cases, each present one to four times.
    y, a, b = draw_cases(rng, rows * 2 // 5, prevalence)
    groups = np.repeat(np.arange(len(y)), rng.integers(1, 5, len(y)))
    for method, given in [("repeats, bootstrap by row", None), ("repeats, bootstrap by group", groups)]:
        found[method, "auroc"] = ek.bootstrap(y[groups], a[groups], "auroc", groups=given, random_state=rng)
    found["repeats, bootstrap by group", "cost difference"] = ek.bootstrap_difference(
        y[groups], a[groups], b[groups], "cost", groups=groups, random_state=rng, **paired
    )
    return found


def coverage(rows: int, prevalence: float, repeats: int) -> dict[tuple[str, str], float]:
    rng, truth = np.random.default_rng(0), true_values(prevalence)
    runs = [intervals(rng, rows, prevalence) for _ in range(repeats)]
    return {
        key: 100 * sum(run[key].low <= truth[key[1]] <= run[key].high for run in runs) / repeats
        for key in runs[0]
    }


if __name__ == "__main__":
    repeats = int(sys.argv[1]) if len(sys.argv) > 1 else 1000
    columns = [coverage(rows, prevalence, repeats) for rows, prevalence in SETTINGS]
    print("| Method | Quantity |", " | ".join(f"{rows:,} rows, {p:.0%}" for rows, p in SETTINGS), "|")
    print("|---" * (2 + len(SETTINGS)) + "|")
    for key in columns[0]:
        values = [round(column[key], 1) for column in columns]
        cells = [f"{value}" if AIM[0] <= value <= AIM[1] else f"**{value}**" for value in values]
        print("|", " | ".join([*key, *cells]), "|")
