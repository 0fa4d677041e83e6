"""Turning the text of a file's cells into labels and scores, one row at a time."""

import math
import re
import unicodedata
from array import array
from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evalkit.inputs.arrays import Floats
from evalkit.inputs.labels import label_key, listing, tidy

MISSING_MARKS = {"", "nan", "n/a", "na", "null", "<na>", "?", "-"}
MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
GROUPED = re.compile(
    r"[-+]?[1-9]\d{0,2}(?:( )\d{3}(?: \d{3})*(?:[.,]\d+)?|([.,])\d{3}(?:\2\d{3})*(?!\2)[.,]\d+)"
)
MOST_SPELLINGS = 1000


class LabelColumn:
    def __init__(self, name: str) -> None:
        self.name = name
        self.codes = array("H")
        self.code_of: dict[str, int] = {}
        self.first_rows: list[int] = []

    def add(self, number: int, text: str) -> None:
        if text not in self.code_of:
            if label_key(text) in MISSING_MARKS or text.strip().upper().startswith(("#N/A", "#REF", "#VAL")):
                raise ValueError(
                    f"Row {number} has no label: column {self.name!r} {_holds(text)}. Fill in the label, or "
                    "delete the row if it is a total or a note. If this is a real label, rename it."
                )
            if len(self.code_of) == MOST_SPELLINGS:
                self.finish()
            self.code_of[text] = len(self.code_of)
            self.first_rows.append(number)
        self.codes.append(self.code_of[text])

    def finish(self) -> NDArray[Any]:
        spellings, codes = list(self.code_of), np.asarray(self.codes)
        uses = np.bincount(codes)
        keys = [label_key(text) for text in spellings]
        totals: Counter[float | str] = Counter()
        commonest: dict[float | str, str] = {}
        for code in np.argsort(-uses, kind="stable"):
            totals[keys[code]] += uses[code]
            commonest.setdefault(keys[code], tidy(spellings[code]))
        if len(totals) > 2:
            usual = [key for key, _ in totals.most_common(2)]
            odd = next(code for code, key in enumerate(keys) if key not in usual)
            raise ValueError(
                f"Row {self.first_rows[odd]} has a third label, {listing([spellings[odd]])}, in column "
                f"{self.name!r}; the commonest two are "
                f"{listing([commonest[key] for key in usual])}. Correct it, "
                "or delete the row if it is a total. Check too that label and score are not swapped."
            )
        if all(isinstance(key, float) and key.is_integer() for key in keys):
            return np.array([int(key) for key in keys])[codes]
        return np.array([commonest[key] for key in keys], dtype=object)[codes]


class ScoreColumn:
    def __init__(self, name: str) -> None:
        self.name = name
        self.values = array("d")
        # The first row written in each style. Some styles can be read only in the light of the others.
        self.first: dict[str, tuple[int, str]] = {}

    def add(self, number: int, text: str) -> None:
        plain = unicodedata.normalize("NFKC", text).strip().replace("−", "-")
        is_percentage = plain.endswith("%")
        plain = plain.removesuffix("%").rstrip()
        if grouped := GROUPED.fullmatch(plain):
            plain = plain.replace(grouped[1] or grouped[2], "")
        try:
            value = float(plain.replace(",", "."))
            if is_percentage:  # Shifting the digits gives exactly what 0.87 gives; dividing by 100 may not.
                digits, _, exponent = repr(value).partition("e")
                value = float(f"{digits}e{int(exponent or 0) - 2}")
        except ValueError:
            value = math.nan
        if not math.isfinite(value) or "_" in plain:
            raise ValueError(
                f"Row {number} has no usable score: column {self.name!r} {_holds(text)}. Write a number such "
                "as 0.87, 0,87 or 87%, or delete the row."
            )
        self.values.append(value)
        mark = "," if "," in plain else "." if "." in plain else ""
        styles = ["%"] if is_percentage else ["over 1"] if abs(value) > 1 else []
        if mark:
            styles.append(mark + "?" if plain[-4:-3] == mark and MAYBE_THOUSANDS.fullmatch(plain) else mark)
        for style in styles:
            if style not in self.first:
                self.first[style] = number, text

    def finish(self) -> Floats:
        seen = self.first.keys()
        if {"%", "over 1"} <= seen:
            self._refuse("over 1", "other rows have a % sign", "Write every score the same way.")
        comma_is_unproven = ",?" in seen and ("," not in seen or "." in seen)
        point_is_doubtful = ".?" in seen and "," in seen
        if comma_is_unproven or point_is_doubtful:
            reason = "its mark could start the decimals or separate the thousands"
            self._refuse(",?" if comma_is_unproven else ".?", reason, "Use decimal points and no separators.")
        return np.array(self.values)

    def _refuse(self, style: str, reason: str, cure: str) -> None:
        number, text = self.first[style]
        raise ValueError(
            f"Row {number} has an ambiguous score, {text!r}, in column {self.name!r}: {reason}. {cure}"
        )


def _holds(text: str) -> str:
    return f"holds {listing([text])}" if text.strip() else "is empty (or holds a formula with no result)"
