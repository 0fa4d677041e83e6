"""Reading true labels and scores from a file."""

import os
import re
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from evalkit.inputs.arrays import Floats
from evalkit.inputs.cells import LabelColumn, ScoreColumn
from evalkit.inputs.delimited import Row
from evalkit.inputs.labels import listing
from evalkit.inputs.tables import Table, read_table

SUMMARY = re.compile(r"\s*((?:grand |sub-?)?totals?|sum|mean|average)[\s:]*(\(.*\))?\s*", re.IGNORECASE)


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
    labels, scores = LabelColumn(label), ScoreColumn(score)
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
