"""Time evalkit beside its peers in one run, after checking that the answers agree."""

import os
import statistics
import time
import tracemalloc
from collections.abc import Callable
from importlib.metadata import version
from typing import Any

import numpy as np
import rapidstats
import scipy.stats
from sklearn import metrics

import evalkit as ek

ROUNDS = 7
RESAMPLES = 2000


def simulated_cases(rows: int) -> tuple[Any, Any]:
    """27% positives, and scores that are all distinct, which is the most work for a sweep."""
    rng = np.random.default_rng(0)
    y = (rng.random(rows) < 0.27).astype(np.int64)
    return y, rng.normal(1.8 * y)


def evalkit_sweep(y: Any, score: Any) -> list[float]:
    s = ek.sweep(y, score)
    return [s.auroc, s.average_precision, s.best("f1").confusion.f1, s.best("gmean").confusion.gmean]


def sklearn_sweep(y: Any, score: Any) -> list[float]:
    precision, recall, _ = metrics.precision_recall_curve(y, score)
    fpr, tpr, _ = metrics.roc_curve(y, score)
    with np.errstate(invalid="ignore"):
        best = [np.nanmax(2 * precision * recall / (precision + recall)), np.sqrt(tpr * (1 - fpr)).max()]
    return [metrics.roc_auc_score(y, score), metrics.average_precision_score(y, score), *best]


def rapidstats_sweep(y: Any, score: Any) -> list[float]:
    return [rapidstats.metrics.roc_auc(y, score), rapidstats.metrics.average_precision(y, score)]


def evalkit_bootstrap(y: Any, score: Any) -> list[float]:
    interval = ek.bootstrap(y, score, "auroc", n_resamples=RESAMPLES)
    return [interval.low, interval.high]


def scipy_bootstrap(y: Any, score: Any) -> list[float]:
    options = {
        "paired": True,
        "vectorized": False,
        "method": "percentile",
        "n_resamples": RESAMPLES,
        "rng": 0,
    }
    return list(scipy.stats.bootstrap((y, score), metrics.roc_auc_score, **options).confidence_interval)


def rapidstats_bootstrap(y: Any, score: Any) -> list[float]:
    low, _, high = rapidstats.Bootstrap(iterations=RESAMPLES, method="percentile", seed=0).roc_auc(y, score)
    return [low, high]


def median_seconds(*jobs: Callable[[], object]) -> list[float]:
    """The jobs take turns, so that a busy moment slows them alike."""
    times: list[list[float]] = [[] for _ in jobs]
    for _ in range(ROUNDS):
        for job, record in zip(jobs, times, strict=True):
            start = time.perf_counter()
            job()
            record.append(time.perf_counter() - start)
    return [statistics.median(record) for record in times]


def race(name: str, ours: Callable[..., Any], peer: Callable[..., Any], rows: int, tolerance: float) -> None:
    cases = simulated_cases(rows)
    expected = peer(*cases)
    np.testing.assert_allclose(ours(*cases)[: len(expected)], expected, rtol=0, atol=tolerance)
    mine, theirs = median_seconds(lambda: ours(*cases), lambda: peer(*cases))
    print(f"| {name} | {mine * 1000:,.0f} ms | {theirs * 1000:,.0f} ms | {theirs / mine:,.1f}x |", flush=True)


def scaling() -> None:
    small, large = simulated_cases(10**6), simulated_cases(10**7)
    one, ten = median_seconds(lambda: evalkit_sweep(*small), lambda: evalkit_sweep(*large))
    tracemalloc.start()
    evalkit_sweep(*large)
    peak = tracemalloc.get_traced_memory()[1] + sum(array.nbytes for array in large)
    tracemalloc.stop()
    print(
        f"\n10M rows: {ten * 1000:,.0f} ms, {ten / one:.1f}x the time of 1M; peak "
        f"{peak / 1e6:,.0f} MB with the input"
    )


if __name__ == "__main__":
    # With the default stack for its threads, rapidstats 0.4.2 can crash in a bootstrap.
    os.environ.setdefault("RUST_MIN_STACK", str(2**28))
    print(", ".join(f"{name} {version(name)}" for name in ("numpy", "scipy", "scikit-learn", "rapidstats")))
    print("\n| Work | evalkit | Peer | Ratio |\n|---|---|---|---|")
    race("1M rows, against scikit-learn", evalkit_sweep, sklearn_sweep, 10**6, 1e-9)
    race("1M rows, against rapidstats", evalkit_sweep, rapidstats_sweep, 10**6, 1e-9)
    # The resamples differ, so the ends agree only to within Monte Carlo error.
    race("Bootstrap, against SciPy", evalkit_bootstrap, scipy_bootstrap, 1000, 0.003)
    race("Bootstrap, against rapidstats", evalkit_bootstrap, rapidstats_bootstrap, 1000, 0.003)
    scaling()
