"""Finding the table in a text file or a workbook: its header, and the numbered rows below it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from evalkit.inputs import delimited
from evalkit.inputs.delimited import Row
from evalkit.inputs.labels import listing, tidy
from evalkit.inputs.workbooks import sheets_of

MAX_FILE_BYTES = 200_000_000
MAX_LINES = 10_000_000
HEADER_WITHIN_ROWS = 1000
SEPARATORS = ",;\t| "
SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t ]*(?:\r\n|\r|\n)', re.IGNORECASE)
CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0e-\x19]")
NOT_A_TABLE = "It does not look like a table. Save the data as CSV (UTF-8) or as .xlsx."


@dataclass
class Table:
    header_number: int
    header: list[str]
    rows: Iterator[Row]

    def position(self, name: str) -> int:
        positions = [i for i, cell in enumerate(self.header) if _plain(cell) == _plain(name)]
        if len(positions) > 1:
            raise ValueError(
                f"Row {self.header_number} names {len(positions)} columns {name!r} "
                f"(columns {', '.join(str(i + 1) for i in positions)}). Rename all but the one you mean."
            )
        return positions[0]


def read_table(path: Path, wanted: Sequence[str], sheet: str | int | None = None) -> Table:
    """The rows below the first row that holds every wanted name, the last of which is a column of numbers."""
    if (size := path.stat().st_size) > MAX_FILE_BYTES:
        raise ValueError(
            f"It is {size / 1e6:,.0f} MB, over the limit of {MAX_FILE_BYTES / 1e6:,.0f} MB. "
            "Save only the columns that you need."
        )
    content = path.read_bytes()
    if content.startswith(b"PK\x03\x04"):
        return _from_workbook(content, wanted, sheet)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise ValueError("It is an old .xls file or has a password. Save it as .xlsx without one, or as CSV.")
    if sheet is not None:
        raise ValueError(f"It is not a workbook, so it has no sheet {sheet!r}. Leave sheet out.")
    return _from_text(content, wanted)


def _from_workbook(content: bytes, wanted: Sequence[str], sheet: str | int | None) -> Table:
    tables = {}
    tops: list[Row] = []
    for name, rows in sheets_of(content, sheet):
        if table := _find_header(rows, wanted, tops):
            tables[name] = table
    if len(tables) > 1:
        raise ValueError(
            f"The sheets {listing(list(tables))} all have these columns. "
            f"Choose one, for example sheet={next(iter(tables))!r}."
        )
    if not tables:
        raise _no_header(tops, wanted)
    return next(iter(tables.values()))


def _from_text(content: bytes, wanted: Sequence[str]) -> Table:
    from bs4 import UnicodeDammit

    text = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    if CONTROL_CHARACTER.search(text, 0, 10_000) or text.startswith("%PDF"):
        raise ValueError(NOT_A_TABLE)
    if max(text.count("\n"), text.count("\r")) > MAX_LINES:
        raise ValueError(
            f"It has more than the limit of {MAX_LINES:,} lines. Save a random sample of the rows."
        )
    declared = SEPARATOR_LINE.match(text)
    tops: list[Row] = []
    for separator in declared[1] if declared else SEPARATORS:
        candidates = delimited.possible_headers(text, separator, HEADER_WITHIN_ROWS)
        if table := _find_header(candidates, wanted, tops):
            header = table.header_number, table.header
            table.rows = delimited.body(text, separator, header, number_at=table.position(wanted[-1]))
            return table
    raise ValueError(NOT_A_TABLE) if text.lstrip()[:1] in ("{", "[", "<") else _no_header(tops, wanted)


def _find_header(rows: Iterator[Row], wanted: Sequence[str], seen: list[Row]) -> Table | None:
    names = {_plain(name) for name in wanted}
    for number, cells in islice(rows, HEADER_WITHIN_ROWS):
        if names <= set(map(_plain, cells)):
            return Table(number, cells, rows)
        if "".join(cells).strip(SEPARATORS):
            seen.append((number, [cell.strip() for cell in cells if cell.strip()]))
    return None


def _no_header(rows: list[Row], wanted: Sequence[str]) -> ValueError:
    if not rows:
        return ValueError("It is empty. Check that the data was saved into it.")

    def likeness(row: Row) -> tuple[bool, int, bool, int]:
        number, cells = row
        split_cleanly = len(cells) > 1 and not any(mark in cell for cell in cells for mark in ",;\t")
        has_rows_below = any(n == number + 1 and len(below) >= len(cells) for n, below in rows)
        matches = len({_plain(name) for name in wanted} & set(map(_plain, cells)))
        return split_cleanly and has_rows_below, matches, split_cleanly, -number

    number, cells = max((row for row in rows if row[0] <= rows[0][0] + 30), key=likeness)
    absent = [name for name in wanted if _plain(name) not in map(_plain, cells)]
    return ValueError(
        f"No column is named {listing(absent)}. The columns found in row {number} are {listing(cells, 30)}. "
        "Use names from that list; if those are values and not names, add a header row."
    )


def _plain(name: str) -> str:
    return tidy(name.replace("\ufeff", "")).casefold()
