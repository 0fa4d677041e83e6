"""The course's warnings, and the rule for when each applies."""

import math

import numpy as np

from evalkit.inputs.arrays import HARD_LABELS
from evalkit.numbers.calibration import Calibration
from evalkit.numbers.confusion import Confusion
from evalkit.numbers.display import decimals
from evalkit.numbers.interval import Interval

FEW_CASES = 50
TOLERABLE_GAP = 0.05
TOLERABLE_RATIOS = (0.8, 1.25)


def concerns(
    c: Confusion, auroc: Interval, calibration: Calibration | None, *, hard_labels: bool, tuned: bool
) -> dict[str, str]:
    """A headline and an explanation for each warning that applies."""
    found = {}
    if hard_labels:
        found["The scores are hard labels"] = HARD_LABELS
    if auroc.high < 0.5:
        found["The scores look inverted"] = (
            f"AUROC is {decimals(auroc.estimate)}: negatives tend to score higher than positives. Check the "
            "positive class, and that the scores belong to that class."
        )
    elif not auroc.low > 0.5:
        found["Not clearly better than chance"] = (
            f"AUROC is {auroc}. Scores drawn at random would average 0.5, and these cases "
            "cannot rule that out."
        )
    if c.flagged in (0, c.total):
        found[f"The threshold flags {'everyone' if c.flagged else 'nobody'}"] = (
            "Every score is on the same side of it. Check that it is on the scale of the scores: "
            "a score written as 87% is read as 0.87."
        )
    if c.accuracy <= c.baseline_accuracy:
        found["Accuracy is no better than the baseline"] = (
            f"It is {c.accuracy:.1%}, and always answering with the larger class gives "
            f"{c.baseline_accuracy:.1%}. That can be a fair price if one kind of mistake costs far more than "
            "the other; then argue from costs, not from accuracy."
        )
    for name, count, metric in [
        ("positives", c.positives, "recall"),
        ("negatives", c.negatives, "specificity"),
    ]:
        if count < FEW_CASES:
            found[f"Too few {name}"] = (
                f"With {count}, one case moves {metric} by {1 / count:.2f}. "
                "Read the intervals rather than the "
                "estimates, and expect those for AUROC and average precision to be too narrow."
            )
    if calibration is not None and poorly_calibrated(calibration):
        found["Poor calibration"] = (
            "If the rows are independent, the probabilities are further from the observed shares than chance "
            "explains. Recalibrate before quoting one as a risk, or deriving a threshold "
            "from costs by formula."
        )
    if tuned:
        found["The threshold was tuned on these cases"] = (
            "None was given, so this is the one with the best F1 on the very cases that it is scored on. "
            "That flatters the results. Choose a threshold on other cases, and pass it as threshold=."
        )
    return found


def poorly_calibrated(calibration: Calibration) -> bool:
    """Whether the gaps are both large enough to matter and too large for chance (deviance test, p < 0.01)."""
    from scipy.special import rel_entr
    from scipy.stats import chi2

    bins = calibration.to_frame()
    gap = np.average((bins.observed - bins.predicted).abs(), weights=bins.cases)
    ratios = [value for value in (calibration.oe_ratio, calibration.slope) if not math.isnan(value)]
    matters = gap > TOLERABLE_GAP or any(not TOLERABLE_RATIOS[0] <= r <= TOLERABLE_RATIOS[1] for r in ratios)
    divergence = rel_entr(bins.observed, bins.predicted) + rel_entr(1 - bins.observed, 1 - bins.predicted)
    return bool(matters and chi2.sf(2 * (bins.cases * divergence).sum(), df=len(bins)) < 0.01)
