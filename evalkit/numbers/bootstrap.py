"""Percentile bootstrap intervals.

Drawing a resample changes how often each case counts, never the order of the scores. So the cases are
sorted once, and a resample is a row of weights that is summed in that order.
"""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from tqdm import tqdm

from evalkit.inputs import arguments, arrays
from evalkit.inputs.arrays import Floats, Integers, Mask
from evalkit.numbers.confusion import confusion, why_undefined
from evalkit.numbers.interval import NO_SPREAD, TOO_FEW, Interval
from evalkit.numbers.metrics import NAMES
from evalkit.numbers.weighted import confusion_statistic, flagging_order, ranking_statistic

RANKING_METRICS = ("auroc", "average_precision")
WEIGHTS_PER_BATCH = 2**15  # Bounds the memory, and fits a processor's cache.
SECONDS_BEFORE_PROGRESS_BAR = 2.0
FEW_GROUPS = 20


def bootstrap(
    y_true: ArrayLike,
    y_score: ArrayLike,
    metric: str,
    *,
    n_resamples: int = 2000,
    threshold: float | None = None,
    groups: ArrayLike | None = None,
    fp_cost: float | None = None,
    fn_cost: float | None = None,
    level: float = 0.95,
    pos_label: Any = None,
    random_state: int | np.random.Generator | None = 0,
) -> Interval:
    """An interval for a metric, from resampling the cases with replacement.

    Resamples in which the metric is undefined are left out, and the result's `note` counts them.

    Parameters
    ----------
    y_true, y_score : array-like of shape (n,)
        The true labels, then the scores.
    metric : str
        "auroc" or "average_precision"; or, with `threshold`, a confusion metric such as "f1", or "cost".
    groups : array-like of shape (n,), optional
        Cases with the same value, such as one patient's rows, are drawn together.
    fp_cost, fn_cost : float, optional
        The cost of each kind of mistake, for "cost".

    Examples
    --------
    >>> bootstrap([0, 0, 1, 1] * 50, [0.1, 0.6, 0.4, 0.9] * 50, "recall", threshold=0.5).estimate
    0.5
    """
    is_positive, scores = arrays.truth_and_scores(y_true, pos_label, y_score=y_score)
    models = [(scores[0], _threshold_for(metric, threshold, "threshold"))]
    codes = _group_codes(groups, y_true=y_true, y_score=y_score)
    return _resample(is_positive, models, metric, (fp_cost, fn_cost), codes, n_resamples, level, random_state)


def bootstrap_difference(
    y_true: ArrayLike,
    score_a: ArrayLike,
    score_b: ArrayLike,
    metric: str,
    *,
    n_resamples: int = 2000,
    threshold_a: float | None = None,
    threshold_b: float | None = None,
    groups: ArrayLike | None = None,
    fp_cost: float | None = None,
    fn_cost: float | None = None,
    level: float = 0.95,
    pos_label: Any = None,
    random_state: int | np.random.Generator | None = 0,
) -> Interval:
    """An interval for model a's metric minus model b's, with both scored on the same resamples.

    The arguments are those of `bootstrap`, with scores and a threshold for each model.

    Examples
    --------
    >>> y, a, b = [0, 0, 1, 1] * 50, [0.1, 0.2, 0.7, 0.9] * 50, [1, 6, 4, 9] * 50
    >>> bootstrap_difference(y, a, b, "recall", threshold_a=0.5, threshold_b=5).estimate
    0.5
    """
    is_positive, scores = arrays.truth_and_scores(y_true, pos_label, score_a=score_a, score_b=score_b)
    models = [
        (scores[0], _threshold_for(metric, threshold_a, "threshold_a")),
        (scores[1], _threshold_for(metric, threshold_b, "threshold_b")),
    ]
    codes = _group_codes(groups, y_true=y_true, score_a=score_a, score_b=score_b)
    return _resample(is_positive, models, metric, (fp_cost, fn_cost), codes, n_resamples, level, random_state)


def _threshold_for(metric: str, threshold: float | None, name: str) -> float | None:
    if arguments.one_of(metric, [*RANKING_METRICS, *NAMES, "cost"], "metric") in RANKING_METRICS:
        if threshold is not None:
            raise ValueError(f"{metric} takes in every threshold at once, so leave {name} out.")
        return None
    if threshold is None:
        raise ValueError(f"{metric} depends on the threshold. Give one, for example {name}=0.5.")
    return arguments.number(threshold, name)


def _group_codes(groups: ArrayLike | None, **other_columns: ArrayLike) -> Integers | None:
    if groups is None:
        return None
    codes, distinct = pd.factorize(arrays.columns(**other_columns, groups=groups)[-1])
    if len(distinct) < 2:
        raise ValueError("groups puts every case in one group, so every resample would be the same.")
    return codes


def _resample(
    is_positive: Mask,
    models: list[tuple[Floats, float | None]],
    metric: str,
    costs: tuple[Any, Any],
    groups: Integers | None,
    n_resamples: int,
    level: float,
    random_state: Any,
) -> Interval:
    level = arguments.confidence_level(level)
    n_resamples = arguments.whole_number(n_resamples, "n_resamples", least=2)
    if metric != "cost" and costs != (None, None):
        raise ValueError(f'fp_cost and fn_cost apply to the metric "cost", not to {metric}. Leave them out.')
    outputs: list[Any] = [
        scores if threshold is None else scores >= threshold for scores, threshold in models
    ]
    rows, units, sizes = _arrange(is_positive, outputs, groups)
    is_positive, outputs = is_positive[rows], [output[rows] for output in outputs]
    if metric in RANKING_METRICS:
        statistics = [ranking_statistic(is_positive, scores, units, metric) for scores in outputs]
    else:
        statistics = [confusion_statistic(is_positive, flagged, units, metric, costs) for flagged in outputs]

    def statistic(weights: Integers) -> Floats:
        values = [of_model(weights) for of_model in statistics]
        return values[0] if len(values) == 1 else values[0] - values[1]

    estimate = float(statistic(sizes[np.newaxis])[0])
    if math.isnan(estimate):
        matrices = (confusion(is_positive, flagged) for flagged in outputs)
        undefined = next(c for c in matrices if math.isnan(getattr(c, metric)))
        return Interval(estimate, level=level, note=why_undefined(undefined, metric))
    if min(sizes[np.bincount(units, of_class) > 0].sum() for of_class in (is_positive, ~is_positive)) < 2:
        return Interval(estimate, level=level, note=TOO_FEW + ("" if groups is None else " between groups"))
    batches = _weights(sizes, len(units), n_resamples, np.random.default_rng(random_state))
    few_groups = groups is not None and len(sizes) < FEW_GROUPS
    notes = [f"with only {len(sizes)} groups, the interval is too narrow"] if few_groups else []
    return _percentiles(estimate, np.concatenate([statistic(weights) for weights in batches]), level, notes)


def _arrange(
    is_positive: Mask, outputs: list[Any], groups: Integers | None
) -> tuple[Integers, Integers, Integers]:
    """The rows to keep, the unit that each is drawn with, and how many times each unit is in the data."""
    if groups is not None:
        return np.arange(len(groups)), groups, np.ones(groups.max() + 1, dtype=np.intp)
    if outputs[0].dtype == bool:
        # Cases with the same truth and predictions are interchangeable, so one stands for all of them.
        kinds = sum(column * 2**bit for bit, column in enumerate([is_positive, *outputs]))
        _, rows, sizes = np.unique(kinds, return_index=True, return_counts=True)
    else:
        rows, sizes = flagging_order(is_positive, outputs[0]), np.ones(len(is_positive), dtype=np.intp)
    return rows, np.arange(len(rows)), sizes


def _weights(sizes: Integers, n_rows: int, n_resamples: int, rng: np.random.Generator) -> Iterator[Integers]:
    """How often each unit is drawn in each resample, a batch of resamples at a time."""
    n_units, n_draws = len(sizes), sizes.sum()
    batch = min(n_resamples, max(1, WEIGHTS_PER_BATCH // n_rows))
    dtype: Any = np.uint16 if n_units < 2**13 else np.intp  # Narrow integers are quicker to draw.
    # With each resample's draws moved to a range of their own, one bincount serves the whole batch.
    offsets = n_units * np.arange(batch)[:, np.newaxis]
    with tqdm(total=n_resamples, desc="Resampling", delay=SECONDS_BEFORE_PROGRESS_BAR, leave=False) as bar:
        for done in range(0, n_resamples, batch):
            count = min(batch, n_resamples - done)
            if n_draws > n_units:
                yield rng.multinomial(n_draws, sizes / n_draws, size=count)
            else:
                draws = offsets[:count] + rng.integers(n_units, size=(count, n_units), dtype=dtype)
                yield np.bincount(draws.ravel(), minlength=draws.size).reshape(draws.shape)
            bar.update(count)


def _percentiles(estimate: float, values: Floats, level: float, notes: list[str]) -> Interval:
    defined = values[~np.isnan(values)]
    if len(defined) < len(values):
        notes.append(f"undefined in {len(values) - len(defined):,} of {len(values):,} resamples, left out")
    low, high = np.quantile(defined, [(1 - level) / 2, (1 + level) / 2]) if len(defined) else (np.nan, np.nan)
    if low == high:
        notes.append(NO_SPREAD)
    return Interval(estimate, float(low), float(high), level, "; ".join(notes))
