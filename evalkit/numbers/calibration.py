"""Whether predicted probabilities match how often the outcome happens."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from evalkit.inputs import arguments, arrays
from evalkit.inputs.arrays import Floats, Mask
from evalkit.numbers.display import decimals, html_table
from evalkit.numbers.interval import wilson
from evalkit.numbers.metrics import ratio

NEAR_CERTAIN = 0.001


@dataclass(frozen=True, repr=False, eq=False)
class Calibration:
    """What `ek.calibration` returns.

    Attributes
    ----------
    brier, log_loss : float
        The mean squared error and the mean negative log likelihood. Lower is better.
    oe_ratio : float
        Observed positives over the sum of the probabilities. Ideally 1.
    slope : float
        The coefficient of logit(p) in an unpenalised logistic regression of the outcome. Ideally 1.
    intercept : float
        The intercept of that regression with the slope held at 1. Ideally 0.
    note : str
        Why a figure is undefined or needs care; empty if none does.
    """

    brier: float
    log_loss: float
    oe_ratio: float
    intercept: float
    slope: float
    note: str
    _bins: pd.DataFrame

    def to_frame(self) -> pd.DataFrame:
        """Per bin: `cases`, `positives`, mean `predicted`, share `observed`, and its 95% `low` and `high`."""
        return self._bins.copy()

    def _summary(self) -> list[tuple[str, str]]:
        figures = {"Brier score": self.brier, "log loss": self.log_loss, "O:E": self.oe_ratio}
        figures |= {"intercept": self.intercept, "slope": self.slope}
        return [(name, decimals(value)) for name, value in figures.items()] + [("note:", self.note)] * bool(
            self.note
        )

    def __repr__(self) -> str:
        return f"Calibration({'; '.join(' '.join(pair) for pair in self._summary())})"

    def _repr_html_(self) -> str:
        return html_table(self._summary())


def calibration(
    y_true: ArrayLike,
    y_prob: ArrayLike,
    *,
    n_bins: int = 10,
    strategy: str = "quantile",
    pos_label: Any = None,
) -> Calibration:
    """Measure how well probabilities match outcomes.

    Probabilities of exactly 0 or 1 have no logit. For the slope and the intercept alone they are read as
    0.001 and 0.999, or as the most extreme other probability where that is more extreme. Log loss is
    scikit-learn's, which charges about 36 for a certainty that turns out wrong.

    Parameters
    ----------
    y_true, y_prob : array-like of shape (n,)
        The true labels, then the probabilities of the positive class.
    n_bins : int
        The most bins in `to_frame`. Empty bins are left out.
    strategy : {"quantile", "uniform"}
        Bins of about equally many cases, or of equal width.
    pos_label : optional
        The positive class. Needed unless the labels are 0/1, False/True or -1/1.

    Examples
    --------
    >>> round(calibration([1, 0, 0, 0], [0.7, 0.7, 0.7, 0.7]).brier, 2)
    0.39
    """
    from sklearn.metrics import brier_score_loss, log_loss

    is_positive, (p,) = arrays.truth_and_scores(y_true, pos_label, y_prob=y_prob)
    arrays.require_probabilities(p, purpose="Calibration")
    bins = _bins(is_positive, p, n_bins, strategy)
    logits = _logits(p)
    slope, why_no_slope = _slope(is_positive, logits)
    notes = [why_no_slope] if why_no_slope else []
    if certain := np.count_nonzero((p == 0) | (p == 1)):
        notes.append(
            f"probabilities of exactly 0 or 1 ({certain:,}) were moved inwards for slope and intercept"
        )
    if not p.any():
        notes.append("no O:E, because every probability is 0")
    return Calibration(
        brier=float(brier_score_loss(is_positive, p)),
        log_loss=float(log_loss(is_positive, p)),
        oe_ratio=ratio(is_positive.sum(), p.sum()) if p.any() else math.nan,
        intercept=_intercept(is_positive, logits),
        slope=slope,
        note="; ".join(notes),
        _bins=bins,
    )


def _bins(is_positive: Mask, p: Floats, n_bins: int, strategy: str) -> pd.DataFrame:
    # These are the bins of scikit-learn's calibration_curve, which does not return their sizes.
    edges = np.linspace(0, 1, arguments.whole_number(n_bins, "n_bins", least=1) + 1)
    if arguments.one_of(strategy, ["quantile", "uniform"], "strategy") == "quantile":
        edges = np.percentile(p, edges * 100)
    by_bin = pd.DataFrame({"y": is_positive, "p": p}).groupby(edges[1:-1].searchsorted(p))
    bins = by_bin.agg(
        cases=("y", "size"), positives=("y", "sum"), predicted=("p", "mean"), observed=("y", "mean")
    )
    intervals = [
        wilson(positives, cases) for positives, cases in zip(bins.positives, bins.cases, strict=True)
    ]
    return bins.assign(low=[i.low for i in intervals], high=[i.high for i in intervals]).reset_index(
        drop=True
    )


def _logits(p: Floats) -> Floats:
    lowest = p.min(where=p > 0, initial=NEAR_CERTAIN)
    highest = p.max(where=p < 1, initial=1 - NEAR_CERTAIN)
    p = p.clip(lowest, highest)
    return np.log(p) - np.log1p(-p)


def _intercept(is_positive: Mask, logits: Floats) -> float:
    """The shift of the logits that makes the probabilities add up to the number of positives."""
    from scipy.optimize import brentq
    from scipy.special import expit

    reach = np.abs(logits).max() + 50
    return float(brentq(lambda shift: expit(logits + shift).sum() - is_positive.sum(), -reach, reach))


def _slope(is_positive: Mask, logits: Floats) -> tuple[float, str]:
    from sklearn.linear_model import LogisticRegression

    positives, negatives = logits[is_positive], logits[~is_positive]
    if logits.min() == logits.max():
        return math.nan, "no slope, because every probability is the same"
    if positives.min() >= negatives.max() or negatives.min() >= positives.max():
        return math.nan, "no slope, because the two classes' probabilities do not overlap"
    standardised = (logits - logits.mean()) / logits.std()
    model = LogisticRegression(tol=1e-10, max_iter=1000)
    no_penalty = {"alpha": 0} if "alpha" in model.get_params() else {"C": np.inf}  # Renamed in 1.10.
    model.set_params(**no_penalty).fit(standardised[:, np.newaxis], is_positive)
    return float(model.coef_[0, 0] / logits.std()), ""
