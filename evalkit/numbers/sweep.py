"""The confusion matrix at every threshold.

Each class's scores are sorted once. How many of them reach a threshold is then a binary search.
"""

import math
from dataclasses import dataclass, field
from functools import cached_property
from html import escape
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from evalkit.inputs import arguments, arrays
from evalkit.inputs.arrays import Floats, Integers, Mask
from evalkit.numbers import delong, metrics, ranking
from evalkit.numbers.confusion import Confusion
from evalkit.numbers.display import FLAG_NOBODY, decimals, html_table, threshold_text
from evalkit.numbers.interval import Interval
from evalkit.numbers.metrics import Counts

# Two routes to the same fraction can differ in the last bits; that still counts as a tie.
TIE_TOLERANCE = 1e-14


@dataclass(frozen=True, repr=False)
class OperatingPoint:
    """A `threshold`, and the `confusion` matrix that it gives."""

    threshold: float
    confusion: Confusion
    _text: str = field(compare=False)

    def __repr__(self) -> str:
        shown = f"inf ({FLAG_NOBODY})" if self.threshold == math.inf else self._text
        return f"OperatingPoint(threshold={shown}, confusion={self.confusion!r})"

    def _repr_html_(self) -> str:
        rule = "Flag nobody" if self.threshold == math.inf else f"Flag scores ≥ {self._text}"
        return f"<p><b>{escape(rule)}</b></p>{self.confusion._repr_html_()}"


class Sweep:
    """What `ek.sweep` returns. `positive_scores` and `negative_scores` are sorted, lowest first."""

    def __init__(self, is_positive: Mask, scores: Floats) -> None:
        self.positive_scores = _sorted_selection(scores, is_positive)
        self.negative_scores = _sorted_selection(scores, ~is_positive)

    @cached_property
    def thresholds(self) -> Floats:
        """Every distinct score, highest first."""
        # A stable sort notices the two sorted runs and only merges them.
        merged = np.sort(np.concatenate([self.positive_scores, self.negative_scores]), kind="stable")
        distinct = merged[_first_of_each(merged)][::-1]
        distinct.flags.writeable = False
        return distinct

    @cached_property
    def auroc(self) -> float:
        """The area under the ROC curve: the chance that a positive outranks a negative."""
        thresholds, counts = self._candidates
        negatives = len(self.negative_scores)
        # Only where a negative ties with the threshold does "above" differ from "at or above".
        tied = np.flatnonzero(self.negative_scores.take(negatives - counts.fp, mode="clip") == thresholds)
        fp_above = counts.fp.copy()
        fp_above[tied] = negatives - self.negative_scores.searchsorted(thresholds[tied], "right")
        return ranking.auroc(counts.tp, counts.fp, fp_above, negatives)

    @cached_property
    def average_precision(self) -> float:
        """The area under the precision-recall curve, taken in steps and not in trapezoids."""
        _, counts = self._candidates
        return ranking.average_precision(counts.tp, counts.fp)

    def at(self, threshold: float) -> Confusion:
        """The confusion matrix when cases with `score >= threshold` are flagged."""
        return Confusion(**vars(counts_at(self, arguments.number(threshold, "threshold"))))

    def best(
        self,
        metric: str,
        *,
        min_recall: float | None = None,
        min_precision: float | None = None,
        min_specificity: float | None = None,
    ) -> OperatingPoint:
        """The observed score that maximises a metric while meeting the floors; of equals, the highest.

        Examples
        --------
        >>> s = sweep([0, 1, 1, 0], [0.9, 0.8, 0.7, 0.1])
        >>> s.best("f1")
        OperatingPoint(threshold=0.7, confusion=Confusion(tp=2, fp=1, fn=0, tn=1))
        """
        thresholds, counts = self._candidates
        values = getattr(counts, arguments.one_of(metric, metrics.HIGHER_IS_BETTER, "metric"))
        floors = {"recall": min_recall, "precision": min_precision, "specificity": min_specificity}
        allowed = _meets_floors(counts, floors) & ~np.isnan(values)
        if not allowed.any():
            raise ValueError(
                f"{metric} is undefined at every threshold on offer, because each of them flags every case. "
                "Choose another metric, or lower min_recall if you set it."
            )
        as_good_as_any = values >= values.max(where=allowed, initial=-np.inf) - TIE_TOLERANCE
        return _point(self, thresholds[np.argmax(allowed & as_good_as_any)])

    def cheapest(self, *, fp_cost: float, fn_cost: float) -> OperatingPoint:
        """The threshold at which the mistakes cost least; `inf` if it is cheapest to flag nobody.

        Examples
        --------
        >>> sweep([0, 1, 1, 0], [0.9, 0.8, 0.7, 0.1]).cheapest(fp_cost=5, fn_cost=1)
        OperatingPoint(threshold=inf (flag nobody), confusion=Confusion(tp=0, fp=0, fn=2, tn=2))
        """
        thresholds, counts = self._candidates
        prices = {"fp_cost": fp_cost, "fn_cost": fn_cost}
        costs = np.append(self.at(math.inf).cost(**prices), counts.cost(**prices))
        choice = np.argmax(costs <= costs.min() * (1 + TIE_TOLERANCE))
        return _point(self, np.append(math.inf, thresholds)[choice])

    def net_benefit(self, threshold: float) -> float:
        """TP/n - FP/n * t/(1 - t), when probabilities of `threshold` (t) or more are flagged."""
        arrays.require_probabilities(self.positive_scores, self.negative_scores, purpose="Net benefit")
        if arguments.share(threshold, "threshold") == 1:
            raise ValueError("Net benefit is undefined at a threshold of 1. Choose a threshold below 1.")
        return metrics.net_benefit(self.at(threshold), threshold)

    def interval(self, metric: str = "auroc", *, level: float = 0.95) -> Interval:
        """DeLong's interval for the AUROC of independent cases."""
        if metric != "auroc":
            raise ValueError(
                f'metric is {metric!r}, but a sweep has an interval only for "auroc". Use '
                "s.at(threshold).interval(metric) for a proportion, and ek.bootstrap for anything else."
            )
        return delong.auroc_interval(self.positive_scores, self.negative_scores, level)

    def to_frame(self) -> pd.DataFrame:
        """One row per distinct score, highest first: the threshold, the four counts and the metrics."""
        counts = counts_at(self, self.thresholds)
        columns = {name: getattr(counts, name) for name in ("tp", "fp", "fn", "tn", *metrics.NAMES)}
        return pd.DataFrame({"threshold": self.thresholds, **columns})

    @cached_property
    def _candidates(self) -> tuple[Floats, Counts[Floats]]:
        """The top score and the scores of the positives, highest first, with the counts at each.

        Lowering the threshold to any other score only adds false positives, which never helps.
        """
        starts = _first_of_each(self.positive_scores)
        thresholds = self.positive_scores[starts]
        if self.negative_scores[-1] > thresholds[-1]:
            thresholds = np.append(thresholds, self.negative_scores[-1])
            starts = np.append(starts, len(self.positive_scores))
        tn = self.negative_scores.searchsorted(thresholds)
        return thresholds[::-1], _counts(self, fn=starts[::-1], tn=tn[::-1])

    def _summary(self) -> list[tuple[str, str]]:
        return [
            ("positives", f"{len(self.positive_scores):,}"),
            ("negatives", f"{len(self.negative_scores):,}"),
            ("AUROC", decimals(self.auroc)),
            ("average precision", decimals(self.average_precision)),
        ]

    def __repr__(self) -> str:
        return f"Sweep({'; '.join(' '.join(pair) for pair in self._summary())})"

    def _repr_html_(self) -> str:
        return html_table(self._summary())


def sweep(y_true: ArrayLike, y_score: ArrayLike, *, pos_label: Any = None) -> Sweep:
    """Count the outcomes at every threshold.

    Parameters
    ----------
    y_true, y_score : array-like of shape (n,)
        The true labels, then the scores. A higher score means more positive.
    pos_label : optional
        The positive class. Needed unless the labels are 0/1, False/True or -1/1.

    Examples
    --------
    >>> s = sweep([1, 1, 0, 0], [0.9, 0.5, 0.5, 0.1])
    >>> s.auroc
    0.875
    >>> s.at(0.5)
    Confusion(tp=2, fp=1, fn=0, tn=1)
    """
    is_positive, (scores,) = arrays.truth_and_scores(y_true, pos_label, y_score=y_score)
    return Sweep(is_positive, scores)


def counts_at(s: Sweep, thresholds: Any) -> Counts[Floats]:
    return _counts(
        s, fn=s.positive_scores.searchsorted(thresholds), tn=s.negative_scores.searchsorted(thresholds)
    )


def short_threshold(s: Sweep, threshold: float) -> str:
    """The threshold in few digits, but enough to flag the same cases."""
    c = s.at(threshold)
    unflagged = [*s.positive_scores[: c.fn][-1:], *s.negative_scores[: c.tn][-1:]]
    return threshold_text(threshold, max(unflagged, default=-math.inf))


def threshold_label(s: Sweep, threshold: float) -> str:
    text = short_threshold(s, threshold)
    return text if math.isinf(threshold) else f"threshold {text}"


def _point(s: Sweep, threshold: float) -> OperatingPoint:
    return OperatingPoint(float(threshold), s.at(threshold), short_threshold(s, threshold))


def _first_of_each(ordered: Floats) -> Integers:
    """Where each run of equal values starts."""
    return np.flatnonzero(np.append(True, ordered[1:] != ordered[:-1]))


def _counts(s: Sweep, *, fn: Any, tn: Any) -> Counts[Floats]:
    return Counts(tp=len(s.positive_scores) - fn, fp=len(s.negative_scores) - tn, fn=fn, tn=tn)


def _sorted_selection(scores: Floats, keep: Mask) -> Floats:
    selection = scores.compress(keep)
    selection.sort()
    selection.flags.writeable = False
    return selection


def _meets_floors(counts: Counts[Floats], floors: dict[str, float | None]) -> Mask:
    allowed = np.ones(len(counts.tp), dtype=bool)
    met: list[str] = []
    for name, floor in floors.items():
        if floor is None:
            continue
        values = getattr(counts, name)
        attainable = values[allowed].max()
        if attainable < arguments.share(floor, f"min_{name}"):
            alongside = f" together with {' and '.join(met)}" if met else ""
            raise ValueError(
                f"No threshold meets min_{name}={floor}{alongside}. The best attainable {name} is "
                f"{math.floor(attainable * 1e4) / 1e4}. Lower the floor, or improve the model."
            )
        allowed &= values >= floor
        met.append(f"min_{name}={floor}")
    return allowed
