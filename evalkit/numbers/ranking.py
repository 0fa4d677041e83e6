"""AUROC and average precision, from the counts at the scores of the positive cases.

Recall rises only at those scores, so both areas are sums over them. The thresholds run along the last
axis, highest first. In a bootstrap there is a row of them for each resample.
"""

from typing import Any

import numpy as np

from evalkit.inputs.arrays import Integers
from evalkit.numbers.metrics import ratio


def auroc(tp: Integers, fp: Integers, fp_above: Integers, negatives: Any) -> Any:
    """The share of (positive, negative) pairs that the positive wins, with a tie as half a win.

    `fp` counts the negatives at or above each threshold, and `fp_above` those strictly above it.
    """
    pairs_lost = np.vecdot(_newly_found(tp), fp + fp_above) / 2
    pairs = tp[..., -1] * negatives
    return ratio(pairs - pairs_lost, pairs)


def average_precision(tp: Integers, fp: Integers) -> Any:
    """The precision at the moment when each positive is flagged, averaged over the positives."""
    # A resample can leave a threshold with nothing flagged. It finds no positive, so it must add 0, not NaN.
    precision = tp / np.maximum(tp + fp, 1)
    return ratio((_newly_found(tp) * precision).sum(axis=-1), tp[..., -1])


def _newly_found(tp: Integers) -> Integers:
    found = tp.copy()
    found[..., 1:] -= tp[..., :-1]
    return found
