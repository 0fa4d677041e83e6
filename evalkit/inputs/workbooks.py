"""Reading the sheets of an .xlsx workbook as numbered rows of text."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree

from evalkit.inputs.delimited import Row
from evalkit.inputs.labels import listing

MAX_UNPACKED_BYTES = 500_000_000
MAX_CELLS = 50_000_000
LAST_CELL = re.compile(rb'dimension ref="\w+:([A-Z]+)(\d+)"')
# An error such as #N/A, or a formula that was never calculated. Both are read as empty cells.
FAILED_CELL = re.compile(rb'<c r="[A-Z]+(\d+)"(?: s="\d+")?(?: t="e"|><f>[^<]*</f>(?:<v ?/>|<v></v>)?</c>)')


def sheets_of(content: bytes, sheet: str | int | None) -> Iterator[tuple[str, Iterator[Row]]]:
    """The name and the non-blank rows of one sheet, or of every sheet."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
        if (size := sum(part.file_size for part in archive.infolist())) > MAX_UNPACKED_BYTES:
            raise ValueError(
                f"It unpacks to {size / 1e6:,.0f} MB, over the limit of {MAX_UNPACKED_BYTES / 1e6:,.0f} MB. "
                "Save only the columns that you need, or save them as CSV."
            )
        parts = _worksheet_parts(archive)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        for name in list(parts) if sheet is None else [_chosen(sheet, list(parts))]:
            xml = archive.read(parts[name])
            _refuse_vast_sheet(name, xml)
            failed_rows = set(map(int, FAILED_CELL.findall(xml)))
            yield name, _rows(workbook.get_sheet_by_name(name), failed_rows)
    except (zipfile.BadZipFile, zlib.error, KeyError, RuntimeError, ElementTree.ParseError, CalamineError):
        raise ValueError(
            "It is a zip archive, but not a readable .xlsx workbook. Unzip it, or open it in a spreadsheet "
            "and save it again as .xlsx or CSV."
        ) from None


def _worksheet_parts(archive: zipfile.ZipFile) -> dict[str, str]:
    """Where in the archive each worksheet is."""
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {
        link.get("Id"): link.attrib["Target"] for link in links if link.attrib["Type"].endswith("/worksheet")
    }
    return {
        entry.attrib["name"]: "xl/" + targets[value].removeprefix("/xl/")
        for entry in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
        for key, value in entry.items()
        if key.endswith("}id") and value in targets
    }


def _chosen(sheet: str | int, names: list[str]) -> str:
    matches = [name for name in names if name.strip().casefold() == str(sheet).strip().casefold()]
    if isinstance(sheet, int) and 0 <= sheet < len(names):
        if matches and matches[0] != names[sheet]:
            raise ValueError(f"sheet={sheet} could be a position or a name. Give the name: {listing(names)}.")
        return names[sheet]
    if matches:
        return matches[0]
    raise ValueError(f"It has no sheet {sheet!r}. Choose from {listing(names, 30)}.")


def _refuse_vast_sheet(name: str, xml: bytes) -> None:
    # The whole rectangle is held in memory, so one stray cell in a far corner could exhaust it.
    if last := LAST_CELL.search(xml, 0, 5000):
        columns = sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(last[1])))
        if columns * int(last[2]) > MAX_CELLS:
            raise ValueError(
                f"Sheet {name!r} reaches to cell {(last[1] + last[2]).decode()}, over the limit of "
                f"{MAX_CELLS:,} cells. Copy the table to a new workbook, or save it as CSV."
            )


def _rows(sheet: Any, failed_rows: set[int]) -> Iterator[Row]:
    number = 0
    for number, values in enumerate(sheet.iter_rows() if sheet.start else [], 1):
        cells = [
            str(value).removesuffix(".0") if isinstance(value, float) else str(value) for value in values
        ]
        # A row of failed cells must not pass for a blank row.
        if "".join(cells).strip() or number in failed_rows:
            yield number, cells
    yield from ((later, []) for later in sorted(failed_rows) if later > number)
