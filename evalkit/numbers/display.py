"""How results are worded. The HTML sets no colours, so it follows JupyterLab's theme."""

import math
from collections.abc import Iterable
from decimal import ROUND_FLOOR, Context, Decimal
from html import escape

FLAG_NOBODY = "flag nobody"


def decimals(value: float) -> str:
    return "undefined" if math.isnan(value) else f"{value:z.3f}"


def threshold_text(threshold: float, next_lower_score: float = -math.inf) -> str:
    """A short form of a threshold that, typed back in, flags the same cases. Up to six digits are all kept.

    >>> threshold_text(0.05596712), threshold_text(0.05596712, next_lower_score=0.05591)
    ('0.0559', '0.05596')
    """
    if math.isinf(threshold):
        return FLAG_NOBODY if threshold > 0 else "flag everyone"
    exact = Decimal(repr(float(threshold)))
    if len(exact.as_tuple().digits) <= 6:
        return repr(float(threshold)).removesuffix(".0")
    for digits in range(max(3, exact.adjusted() + 1), 18):
        shortened = float(Context(prec=digits, rounding=ROUND_FLOOR).plus(exact))
        if shortened > next_lower_score:
            return repr(shortened).removesuffix(".0")
    return repr(float(threshold))


def html_table(rows: Iterable[tuple[str, str]]) -> str:
    cells = "".join(
        f'<tr><th>{escape(name)}</th><td style="text-align:left">{escape(value)}</td></tr>'
        for name, value in rows
    )
    return f"<table><tbody>{cells}</tbody></table>"
