"""DeLong's interval for an AUROC, and his paired test for two.

DeLong, DeLong and Clarke-Pearson (1988), Biometrics 44, 837-845. AUROC is the mean of each case's
placement, the share of its pairs that are ranked correctly, so their spread gives its variance.
"""

import math
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from evalkit.inputs import arguments, arrays
from evalkit.inputs.arrays import Floats
from evalkit.numbers.display import decimals, html_table
from evalkit.numbers.interval import NO_SPREAD, TOO_FEW, Interval


@dataclass(frozen=True, repr=False)
class Comparison:
    """The `difference` between two AUROCs (a - b), its `z` statistic and the two-sided `p_value`."""

    difference: Interval
    z: float
    p_value: float

    def __repr__(self) -> str:
        return f"Comparison(difference={self.difference}, z={self.z:.2f}, p_value={self.p_value:.2g})"

    def _repr_html_(self) -> str:
        p_value = "undefined" if math.isnan(self.p_value) else f"{self.p_value:.2g}"
        return html_table([("AUROC, a − b", repr(self.difference)), ("z", decimals(self.z)), ("p", p_value)])


def compare_auroc(
    y_true: ArrayLike, score_a: ArrayLike, score_b: ArrayLike, *, pos_label: Any = None, level: float = 0.95
) -> Comparison:
    """Compare the AUROCs of two models that scored the same, independent, cases.

    Parameters
    ----------
    y_true, score_a, score_b : array-like of shape (n,)
        The true labels, then each model's scores.
    pos_label : optional
        The positive class. Needed unless the labels are 0/1, False/True or -1/1.
    level : float
        The confidence level of the interval.

    Examples
    --------
    >>> compare_auroc([0, 0, 0, 1, 1, 1], [1, 2, 6, 5, 8, 9], [3, 7, 6, 5, 8, 4]).difference
    0.333 (95% interval -0.200 to 0.867)
    """
    is_positive, scores = arrays.truth_and_scores(y_true, pos_label, score_a=score_a, score_b=score_b)
    a, b = (_placements(score[is_positive], score[~is_positive]) for score in scores)
    difference, error = _interval(a[0] - b[0], a[1] - b[1], level, lowest=-1)
    if error > 0:
        z = difference.estimate / error
    else:
        z = 0.0 if error == 0 and difference.estimate == 0 else math.nan
    return Comparison(difference, z, p_value=math.erfc(abs(z) / math.sqrt(2)))


def auroc_interval(positive_scores: Floats, negative_scores: Floats, level: float) -> Interval:
    return _interval(*_placements(positive_scores, negative_scores), level, lowest=0)[0]


def _placements(positive_scores: Floats, negative_scores: Floats) -> tuple[Floats, Floats]:
    return _share_beaten(positive_scores, negative_scores), 1 - _share_beaten(
        negative_scores, positive_scores
    )


def _share_beaten(scores: Floats, rivals: Floats) -> Floats:
    rivals = np.sort(rivals)
    return (rivals.searchsorted(scores, "left") + rivals.searchsorted(scores, "right")) / (2 * len(rivals))


def _interval(positives: Floats, negatives: Floats, level: float, lowest: float) -> tuple[Interval, float]:
    """The interval for the mean placement, cut off at its possible range, and its standard error."""
    level, estimate = arguments.confidence_level(level), float(positives.mean())
    if min(len(positives), len(negatives)) < 2:
        return Interval(estimate, level=level, note=TOO_FEW), math.nan
    error = math.sqrt(positives.var(ddof=1) / len(positives) + negatives.var(ddof=1) / len(negatives))
    if error < 1e-14:  # Equal placements, give or take rounding.
        return Interval(estimate, estimate, estimate, level, NO_SPREAD), 0.0
    margin = NormalDist().inv_cdf((1 + level) / 2) * error
    return Interval(estimate, max(lowest, estimate - margin), min(1.0, estimate + margin), level), error
