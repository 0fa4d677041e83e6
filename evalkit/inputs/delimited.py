"""Splitting delimited text into numbered rows, and refusing rows whose cells would be misplaced."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from evalkit.inputs.labels import listing

Row = tuple[int, list[str]]

LINES_IN_A_HEADER = 5
END_OF_FILE = "\uffff"
NUMBER = re.compile(r"\s*[-+]?\d*[.,]?\d+(e[-+]?\d+)?\s*%?\s*", re.IGNORECASE)


def possible_headers(text: str, separator: str, most: int) -> Iterator[Row]:
    """The row that starts on each line. Titles follow no rules, so no line may affect those below it."""
    lines = [line[:20_000] for line in islice(_lines(text[:1_000_000], separator), most)]
    for at, line in enumerate(lines):
        uncommented = line.removeprefix("# ")  # NumPy writes its header as a comment.
        yield at + 1, next(_split([uncommented, *lines[at + 1 : at + LINES_IN_A_HEADER]], separator), [])


def body(text: str, separator: str, header: Row, number_at: int) -> Iterator[Row]:
    """The non-blank rows below the header. The column at `number_at` is known to hold numbers."""
    start, names = header
    start += "".join(names).count("\n")
    lines = islice(_lines(text, separator), start, None)
    first_line = next(lines, "")
    rows = _rows(chain([first_line], lines), start + 1, separator, len(names), number_at)
    may_have_row_names = separator == " " or (separator != "," and first_line.startswith('"'))
    return _aligned(rows, names, separator, number_at, may_have_row_names)


def _lines(text: str, separator: str) -> Iterator[str]:
    lines = io.StringIO(text, newline=None)
    return (line.replace("\t", " ").strip() + "\n" for line in lines) if separator == " " else lines


def _split(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _rows(lines: Iterable[str], number: int, separator: str, width: int, number_at: int) -> Iterator[Row]:
    def is_a_row(line: str) -> bool:
        cells = line.split(separator)
        return number_at < len(cells) <= width and bool(NUMBER.fullmatch(cells[number_at]))

    try:
        for cells in _split(chain(lines, [END_OF_FILE]), separator):
            joined = "".join(cells)
            if joined == END_OF_FILE:
                return
            if joined.endswith(END_OF_FILE):
                raise csv.Error("a quotation is never closed")
            line_breaks = joined.count("\n")
            # Two stray quotation marks pair up, and turn the rows between them into one cell.
            if line_breaks and sum(map(is_a_row, separator.join(cells).split("\n"))) > 1:
                raise csv.Error("quoted text runs on over what look like rows")
            if joined.strip(" \t\xa0\x1a"):
                yield number, cells
            number += 1 + line_breaks
    except csv.Error as error:
        raise ValueError(
            f'Row {number} cannot be read: {error}. Look there for a stray " mark, or save only the two '
            "columns that you need."
        ) from None


def _aligned(
    rows: Iterator[Row], names: list[str], separator: str, number_at: int, may_have_row_names: bool
) -> Iterator[Row]:
    width = len(names)
    if separator == ",":  # An unquoted decimal comma could spill into an unnamed last column.
        width = max(i for i, name in enumerate(names, 1) if name.strip())
    # R and pandas can write a column of row names without giving it a place in the header.
    opening = list(islice(rows, 100))
    has_row_names = (
        may_have_row_names
        and len({cells[0] for _, cells in opening if cells[0].isalnum()}) == len(opening) > 2
        and all(len(cells) == width + 1 and cells[-1].strip() for _, cells in opening)
    )
    for number, cells in chain(opening, rows):
        if has_row_names:
            cells = cells[1:]
        if len(cells) != width:
            spills_over = "".join(cells[width:]).strip()
            split_number = (
                separator == ","
                and len(cells) > len(names)
                and all(cell.strip("-% ").isdigit() for cell in cells[number_at : number_at + 2])
            )
            if spills_over or split_number or separator == " " or has_row_names:
                raise _misaligned(number, cells, width, separator)
        yield number, cells


def _misaligned(number: int, cells: list[str], width: int, separator: str) -> ValueError:
    return ValueError(
        f"Row {number} has {len(cells)} cells ({listing(cells)}), but the header names {width} columns. "
        f"Give every column a name and a value, and put quotation marks around a value that contains "
        f"{separator!r}{', such as a number with a decimal comma' if separator == ',' else ''}."
    )
