"""An estimate with its confidence interval, and Wilson's interval for a proportion."""

import math
from dataclasses import dataclass
from html import escape

from evalkit.inputs import arguments
from evalkit.numbers.display import decimals


@dataclass(frozen=True, repr=False)
class Interval:
    """An `estimate`, and the range from `low` to `high` of true values that the data leave plausible.

    `note` is empty unless there is a reason to distrust the interval, or there is no interval.
    """

    estimate: float
    low: float = math.nan
    high: float = math.nan
    level: float = 0.95
    note: str = ""

    def __repr__(self) -> str:
        if math.isnan(self.low):
            return f"{decimals(self.estimate)} (no interval{': ' + self.note if self.note else ''})"
        span = f"{self.level * 100:g}% interval {decimals(self.low)} to {decimals(self.high)}"
        return f"{decimals(self.estimate)} ({span}{'; ' + self.note if self.note else ''})"

    def _repr_html_(self) -> str:
        estimate, rest = repr(self).split(" ", 1)
        return f"<b>{estimate}</b> {escape(rest)}"


NO_SPREAD = "these cases show no variation, so the interval is too narrow to trust"
TOO_FEW = "it takes at least two positives and two negatives to see how results vary"


def wilson(successes: int, trials: int, level: float = 0.95) -> Interval:
    from scipy.stats import binomtest

    level = arguments.confidence_level(level)
    low, high = binomtest(successes, trials).proportion_ci(level, method="wilson")
    return Interval(successes / trials, float(low), float(high), level)
