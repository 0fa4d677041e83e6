"""The three kinds of exercise, and how each marks an answer."""

import copy
import math
import traceback
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from html import escape
from numbers import Real
from typing import Any, NamedTuple

import numpy as np


@dataclass(frozen=True, repr=False)
class Feedback:
    """What `ek.check` returns. It is truthy, and `correct` is True, when the answer is right."""

    verdict: str
    message: str

    @property
    def correct(self) -> bool:
        return self.verdict == "Right"

    def __bool__(self) -> bool:
        return self.correct

    def __repr__(self) -> str:
        return f"{self.verdict}. {self.message}"

    def _repr_html_(self) -> str:
        colour = {"Right": "#009E73", "Not yet": "#D55E00"}.get(self.verdict, "#888888")
        style = f"border-left:5px solid {colour};padding:0.3em 0.8em;white-space:pre-wrap"
        return f'<div style="{style}"><b>{self.verdict}.</b> {escape(self.message)}</div>'


def right(why: str) -> Feedback:
    return Feedback("Right", why)


def not_yet(message: str) -> Feedback:
    return Feedback("Not yet", message)


def not_attempted(nudge: str) -> Feedback:
    return Feedback("Not attempted", nudge)


class Slip(NamedTuple):
    """A known wrong answer (a number or a function), and what to tell the student who gives it."""

    answer: Any
    diagnosis: str


PERCENTAGE = (
    "That is a percentage where a fraction is wanted. Metrics run from 0 to 1, so 12% is written 0.12."
)

ERROR_HINTS = {
    "truth value of an array": "join two array conditions with &, not `and`, and put brackets around each.",
    "bitwise_and": "put brackets around each condition on either side of &.",
    "bitwise_xor": "in Python a power is written **, not ^.",
    "should be a 1d array": "predict_proba gives a column per class, and the scores are one of them.",
    "continuous format": "the true labels go first, and the scores second.",
}


@dataclass(frozen=True)
class Number:
    """An `int` must be exact, and a `float` may be rounded to two decimals. `leeway` allows more."""

    answer: float
    why: str
    hint: str
    slips: Sequence[Slip]
    leeway: float = 0

    def mark(self, given: Any) -> Feedback:
        if isinstance(given, str) and given.strip().endswith("%") and isinstance(self.answer, float):
            return not_yet(PERCENTAGE)
        value = _number(given)
        if value is None:
            return not_yet(
                f"One number is wanted, and this is {_shown(given)}. Write it without quotation marks "
                "or commas, and with a decimal point if it needs one."
            )
        if _rounds_to(value, self.answer) or abs(value - self.answer) <= self.leeway:
            return right(self.why)
        for slip in self.slips:
            if _rounds_to(value, slip.answer):
                return not_yet(slip.diagnosis)
        if isinstance(self.answer, float):
            if _rounds_to(value / 100, self.answer):
                return not_yet(PERCENTAGE)
            for slip in self.slips:
                if _rounds_to(value / 100, slip.answer):
                    return not_yet(f"{slip.diagnosis} Also, give a fraction and not a percentage.")
            if value and value == round(self.answer, 1):
                return not_yet("That is rounded too far to tell. Give three decimals.")
            if value > 1 > self.answer > 0:
                return not_yet(f"The answer lies between 0 and 1, so check your brackets. {self.hint}")
        return not_yet(self.hint)


@dataclass(frozen=True)
class Choice:
    """`slips` has a diagnosis for every wrong letter."""

    answer: str
    why: str
    slips: dict[str, str]

    def mark(self, given: Any) -> Feedback:
        letter = given.strip(" ().").lower() if isinstance(given, str) else None
        if letter == self.answer:
            return right(self.why)
        if letter in self.slips:
            return not_yet(self.slips[letter])
        letters = ", ".join(f'"{option}"' for option in sorted([self.answer, *self.slips]))
        return not_yet(f"Answer with one letter in quotation marks: {letters}.")


@dataclass(frozen=True)
class Function:
    """`cases` gives the inputs to try, plain ones first, each as the arguments in order and by name."""

    answer: Callable[..., Any]
    cases: Callable[[], list[dict[str, Any]]]
    why: str
    hint: str
    slips: Sequence[Slip]

    def mark(self, given: Any) -> Feedback:
        if not callable(given):
            return not_yet("Pass the function itself: its name, with no brackets after it.")
        cases = self.cases()
        results = [_call(given, case) for case in cases]
        if all(result is None or result is ... for result in results):
            return not_attempted("Your function gives nothing back yet. Make it return its result.")
        for case, result in zip(cases, results, strict=True):
            expected = _call(self.answer, case)
            if _same(result, expected):
                continue
            inputs = ", ".join(f"{name}={_shown(value)}" for name, value in case.items())
            if isinstance(result, Exception):
                return not_yet(f"With {inputs}, your function raised an error.\n{_briefly(result)}")
            failure = (
                f"With {inputs}, your function returned {_shown(result)}; it should return "
                f"{_shown(expected)}."
            )
            return not_yet(f"{self._diagnose(cases, results)}\n{failure}")
        return right(self.why)

    def _diagnose(self, cases: list[dict[str, Any]], results: list[Any]) -> str:
        as_percentage = Slip(lambda *args: np.multiply(100, self.answer(*args)), PERCENTAGE)
        for slip in [*self.slips, as_percentage]:
            pairs = [(result, _call(slip.answer, case)) for case, result in zip(cases, results, strict=True)]
            # Where the slip itself has no answer, students patch it in different ways.
            telling = [pair for pair in pairs if not any(map(_is_no_answer, pair))]
            if telling and all(_same(*pair) for pair in telling):
                return slip.diagnosis
        return self.hint


Exercise = Number | Choice | Function


def _number(given: Any) -> float | None:
    if hasattr(given, "item") and np.size(given) == 1:
        given = given.item()
    return float(given) if isinstance(given, Real | Decimal) and not isinstance(given, bool) else None


def _rounds_to(value: float, exact: float) -> bool:
    if isinstance(exact, int) or exact == 0:
        return math.isclose(value, exact, abs_tol=1e-9)
    cut_off = math.trunc(exact * 100 + math.copysign(1e-9, exact)) / 100
    return abs(value - exact) <= min(0.005, 0.05 * abs(exact)) + 1e-12 or value in (round(exact, 2), cut_off)


def _call(function: Callable[..., Any], case: dict[str, Any]) -> Any:
    """The result, or the exception that was raised instead."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return function(*copy.deepcopy(list(case.values())))
    except Exception as error:
        return error


def _is_no_answer(result: Any) -> bool:
    return isinstance(result, Exception) or (isinstance(result, float) and math.isnan(result))


def _same(result: Any, expected: Any) -> bool:
    if isinstance(expected, str):
        return isinstance(result, str) and result.strip().lower() == expected
    if isinstance(expected, tuple):
        is_sequence = isinstance(result, tuple | list) or getattr(result, "ndim", 0) == 1
        return is_sequence and len(result) == len(expected) and all(map(_same, result, expected))
    value, exact = _number(result), _number(expected)
    if value is None or exact is None:
        return False
    return (math.isnan(value) and math.isnan(exact)) or abs(value - exact) < 6e-4 or value == round(exact, 2)


def _briefly(error: Exception) -> str:
    own = traceback.extract_tb(error.__traceback__)[1:2]
    line = f"\nin the line: {own[0].line}" if own and own[0].line else ""
    hints = "".join(f"\nHint: {hint}" for words, hint in ERROR_HINTS.items() if words in str(error))
    return f"{type(error).__name__}: {str(error)[:300]}{line}{hints}"


def _shown(value: Any) -> str:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list | tuple):
        items = [_shown(item) for item in value[:8]] + [f"... {len(value)} values"] * (len(value) > 8)
        return ("[{}]" if isinstance(value, list) else "({})").format(", ".join(items))
    return f"{value:.4g}" if isinstance(value, float) else repr(value)[:200]
