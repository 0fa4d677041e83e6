"""Metrics as functions of weights, so that a bootstrap can sort once and then only reweight.

A unit is what the bootstrap draws: a case, or a group of cases. Weights have a row per resample and a column
per unit, and `units` gives each case's column.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from evalkit.inputs.arrays import Floats, Integers, Mask
from evalkit.numbers import ranking
from evalkit.numbers.metrics import Counts

Statistic = Callable[[Integers], Floats]


def flagging_order(is_positive: Mask, scores: Floats) -> Integers:
    """The positives from the highest score down, then the negatives likewise."""
    return np.lexsort((-scores, ~is_positive))


def ranking_statistic(is_positive: Mask, scores: Floats, units: Integers, metric: str) -> Statistic:
    order, n_positives = flagging_order(is_positive, scores), np.count_nonzero(is_positive)
    positives, negatives = np.split(-scores[order], [n_positives])  # Negated, because searchsorted ascends.
    thresholds = np.unique(positives)
    last_positive_reaching = positives.searchsorted(thresholds, "right") - 1
    last_negative_reaching = negatives.searchsorted(thresholds, "right") - 1 + n_positives
    last_negative_above = negatives.searchsorted(thresholds, "left") - 1 + n_positives
    has_ties = not np.array_equal(last_negative_reaching, last_negative_above)
    columns = units[order]
    already_in_order = np.array_equal(columns, np.arange(len(columns)))

    def statistic(weights: Integers) -> Floats:
        running_total = (weights if already_in_order else weights.take(columns, axis=1)).cumsum(axis=1)
        tp = running_total.take(last_positive_reaching, axis=1)
        all_positives = tp[:, -1:]
        fp = running_total.take(last_negative_reaching, axis=1) - all_positives
        if metric == "average_precision":
            return ranking.average_precision(tp, fp)
        fp_above = running_total.take(last_negative_above, axis=1) - all_positives if has_ties else fp
        return ranking.auroc(tp, fp, fp_above, negatives=running_total[:, -1] - tp[:, -1])

    return statistic


def confusion_statistic(
    is_positive: Mask, flagged: Mask, units: Integers, metric: str, costs: tuple[Any, Any]
) -> Statistic:
    cells_per_unit = np.zeros((4, units.max() + 1), dtype=np.intp)
    np.add.at(cells_per_unit, (2 * is_positive + flagged, units), 1)

    def statistic(weights: Integers) -> Floats:
        tn, fp, fn, tp = cells_per_unit @ weights.T
        counts: Counts[Floats] = Counts(tp=tp, fp=fp, fn=fn, tn=tn)
        return (
            counts.cost(fp_cost=costs[0], fn_cost=costs[1]) if metric == "cost" else getattr(counts, metric)
        )

    return statistic
