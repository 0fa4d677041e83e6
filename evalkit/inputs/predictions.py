"""Reading true labels and scores from a file."""

import math
import os
import re
import unicodedata
from array import array
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evalkit.inputs.arrays import Floats
from evalkit.inputs.delimited import Row
from evalkit.inputs.labels import label_key, listing, tidy
from evalkit.inputs.tables import Table, read_table

SUMMARY = re.compile(r"\s*((?:grand |sub-?)?totals?|sum|mean|average)[\s:]*(\(.*\))?\s*", re.IGNORECASE)
MISSING_MARKS = {"", "nan", "n/a", "na", "null", "<na>", "?", "-"}
MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
GROUPED = re.compile(
    r"[-+]?[1-9]\d{0,2}(?:( )\d{3}(?: \d{3})*(?:[.,]\d+)?|([.,])\d{3}(?:\2\d{3})*(?!\2)[.,]\d+)"
)
MOST_SPELLINGS = 1000


def read_predictions(
    path: str | os.PathLike[str], *, label: str, score: str, sheet: str | int | None = None
) -> tuple[NDArray[Any], Floats]:
    """Read true labels and scores from delimited text or an .xlsx workbook.

    Parameters
    ----------
    path : str or path
        A file of up to 200 MB.
    label, score : str
        The names of the two columns. Letter case and stray spaces do not matter.
    sheet : str or int, optional
        A sheet's name, or its position from 0. Needed only if several sheets have both columns.

    Returns
    -------
    y_true, y_score : arrays
        Whole-number labels and TRUE/FALSE come as integers; words come in their commonest spelling.

    Raises
    ------
    ValueError
        If anything is damaged or ambiguous. The message gives the row, the value and the cure.
    """
    path = Path(path).expanduser()
    if not isinstance(label, str) or not isinstance(score, str) or not (label.strip() and score.strip()):
        raise ValueError(
            f'label is {label!r} and score is {score!r}. Give column names, such as label="outcome".'
        )
    if not path.is_file():
        raise ValueError(
            f"There is no file {str(path)!r}. Check the name; the current folder is {Path.cwd()}."
        )
    try:
        return _read(read_table(path, [label, score], sheet), label, score)
    except PermissionError:
        raise ValueError(
            f"{path.name}: It cannot be opened. Close it in any other program that has it."
        ) from None
    except ValueError as error:
        raise ValueError(f"{path.name}: {error}") from None


def _read(table: Table, label: str, score: str) -> tuple[NDArray[Any], Floats]:
    label_at, score_at = table.position(label), table.position(score)
    if label_at == score_at:
        raise ValueError(f"label and score both name the column {label!r}. Name two different columns.")
    labels, scores = _LabelColumn(label), _ScoreColumn(score)
    width = max(label_at, score_at) + 1
    summary_rows: dict[str, list[Row]] = {}
    for number, cells in table.rows:
        if summary := SUMMARY.fullmatch(next(filter(str.strip, cells), "")):
            summary_rows.setdefault(summary[1].lower(), []).append((number, cells))
        padded = cells + [""] * width if len(cells) < width else cells
        try:
            labels.add(number, padded[label_at])
            scores.add(number, padded[score_at])
        except ValueError:
            if summary and len(summary_rows[summary[1].lower()]) == 1:
                raise _totals_row(number, cells) from None
            raise
    if not scores.values:
        raise ValueError(f"It has a header in row {table.header_number} but no rows of data below it.")
    for word, rows in summary_rows.items():
        if len(rows) == 1 or word.startswith("sub"):  # A word that recurs is a category, such as "average".
            raise _totals_row(*rows[0])
    return labels.finish(), scores.finish()


def _totals_row(number: int, cells: list[str]) -> ValueError:
    return ValueError(
        f"Row {number} ({listing(cells)}) looks like a totals row. Delete it or, if it is a real case, "
        "reword its first cell."
    )


class _LabelColumn:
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


class _ScoreColumn:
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
