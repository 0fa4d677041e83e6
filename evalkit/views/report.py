"""The one-page report. Its wording and layout are in `report.html`."""

import base64
import hashlib
import io
import os
import re
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import jinja2
import matplotlib.style
import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from evalkit.inputs import arrays
from evalkit.numbers.bootstrap import bootstrap
from evalkit.numbers.calibration import calibration
from evalkit.numbers.concerns import concerns
from evalkit.numbers.display import decimals
from evalkit.numbers.sweep import Sweep, short_threshold
from evalkit.views.curves import plot_decision_curve, plot_pr, plot_reliability, plot_roc
from evalkit.views.plots import plot_scores

TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("evalkit", "views"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters.update(decimals=decimals, commas="{:,}".format, percent="{:.1%}".format)
SEAL = b"\n<!-- evalkit report, SHA-256 "
# Text is left to the browser, which has fonts for every script; the salt makes the SVG repeatable.
SVG_STYLE = {"svg.fonttype": "none", "svg.hashsalt": "evalkit", "font.size": 11, "legend.fontsize": 10}


class Report:
    """What `ek.report` returns. It shows in a notebook; `warnings` lists its warnings' headlines."""

    def __init__(self, content: dict[str, Any]) -> None:
        self._render = partial(TEMPLATES.get_template("report.html").render, content)
        self.warnings: list[str] = list(content["concerns"])

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Write one self-contained HTML page. Only an earlier report that nobody has edited is replaced."""
        path = Path(path).expanduser()
        if path.exists() and not (path.is_file() and _is_untouched_report(path.read_bytes())):
            raise FileExistsError(
                f"{path} exists and is not an unedited report, so it was kept. Use another name."
            )
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(_sealed(self._render(whole_page=True).encode()))
        return path

    def _repr_html_(self) -> str:
        return self._render(whole_page=False)

    def __repr__(self) -> str:
        return f"Report(warnings={self.warnings})"


def report(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    threshold: float | None = None,
    pos_label: Any = None,
    title: str = "Is this classifier any good?",
) -> Report:
    """A page of results in plain words, for someone who has to be convinced.

    Parameters
    ----------
    y_true, y_score : array-like of shape (n,)
        The true labels and the scores of independent cases that the model was not trained on.
    threshold : float, optional
        Best chosen beforehand, on other cases. By default 0.5 for probabilities. Other scores get the
        threshold with the best F1 on these cases, and a warning that this flatters the results.
    pos_label : optional
        The positive class. Needed unless the labels are 0/1, False/True or -1/1.
    title : str
        The heading of the page.

    Examples
    --------
    >>> report([0, 0, 1, 1] * 20, [-2.5, 0.5, -0.5, 1.5] * 20, threshold=1).warnings
    ['Too few positives', 'Too few negatives']
    """
    is_positive, (scores,) = arrays.truth_and_scores(y_true, pos_label, warn=False, y_score=y_score)
    (labels,) = arrays.columns(y_true=y_true)
    names = str(labels[is_positive.argmin()]), str(labels[is_positive.argmax()])
    s = Sweep(is_positive, scores)
    hard_labels, in_unit_range = arrays.looks_like_hard_labels(scores), arrays.are_probabilities(scores)
    origin = "given"
    if threshold is None:
        origin, threshold = ("default", 0.5) if in_unit_range else ("tuned", s.best("f1").threshold)
    c, auroc = s.at(threshold), s.interval("auroc")
    calibrated = calibration(is_positive, scores) if in_unit_range and not hard_labels else None
    found = concerns(c, auroc, calibrated, hard_labels=hard_labels, tuned=origin == "tuned")

    # Each resample of a large file takes long, and its interval is a hair's breadth anyway.
    ranking_resamples = int(np.clip(40_000_000 // len(scores), 200, 2000))
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", re.escape(arrays.HARD_LABELS))  # The page says so.
        f1 = bootstrap(is_positive, scores, "f1", threshold=threshold)
        average_precision = bootstrap(is_positive, scores, "average_precision", n_resamples=ranking_resamples)

    figures = {
        "scores": _svg(partial(plot_scores, s, threshold=threshold, class_names=names), 5.4, 3.2),
        "roc": _svg(partial(plot_roc, s, threshold=threshold), 3.9, 3.9),
        "pr": _svg(partial(plot_pr, s, threshold=threshold), 3.9, 3.9),
    }
    if calibrated:
        figures["reliability"] = _svg(partial(plot_reliability, calibrated), 3.9, 3.9)
        figures["decision"] = _svg(partial(plot_decision_curve, s), 3.9, 3.9)
    return Report(
        {
            "title": title,
            "negative": names[0],
            "positive": names[1],
            "threshold": short_threshold(s, threshold),
            "origin": origin,
            "c": c,
            "auroc": auroc,
            "f1": f1,
            "average_precision": average_precision,
            "ranking_resamples": ranking_resamples,
            "calibration": calibrated,
            "hard_labels": hard_labels,
            "concerns": found,
            "figures": figures,
        }
    )


def _svg(plot: Callable[..., Any], width: float, height: float) -> str:
    """A plot as a data URI, so that its styles and the page's cannot interfere."""
    with matplotlib.style.context(["default", "evalkit.lesson", SVG_STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        figure = Figure(figsize=(width, height), layout="constrained")
        plot(ax=figure.add_subplot())
        figure.savefig(svg := io.BytesIO(), format="svg", metadata={"Date": None, "Creator": None})
    return "data:image/svg+xml;base64," + base64.b64encode(svg.getvalue()).decode()


def _sealed(page: bytes) -> bytes:
    return page + SEAL + hashlib.sha256(page).hexdigest().encode() + b" -->\n"


def _is_untouched_report(content: bytes) -> bool:
    return content == _sealed(content.rpartition(SEAL)[0])
