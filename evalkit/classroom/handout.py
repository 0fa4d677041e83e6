"""Copying the course out of the installed package."""

from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path

import nbformat

SHIPPED = {
    "notebooks": ["[0-9][0-9]_*.ipynb"],
    "data": ["README.md", "digits_predictions.csv"],
    "docs": ["glossary.md"],
}


def copy_course(destination: Path, *, solutions: bool = True) -> Iterator[tuple[Path, bool]]:
    """Write each file that is not there yet. Yields every path, and whether it was written."""
    for folder, patterns in SHIPPED.items():
        (destination / folder).mkdir(parents=True, exist_ok=True)
        origin = Path(str(files(f"evalkit.{folder}")))
        for source in sorted(path for pattern in patterns for path in origin.glob(pattern)):
            strip = source.suffix == ".ipynb" and not solutions
            content = _without_solutions(source) if strip else source.read_bytes()
            target = destination / folder / source.name
            yield target, _write_if_absent(target, content)


def _write_if_absent(target: Path, content: bytes) -> bool:
    try:
        with target.open("xb") as file:
            file.write(content)
    except FileExistsError:
        return False
    return True


def _without_solutions(lesson: Path) -> bytes:
    notebook = nbformat.read(lesson, as_version=4)
    notebook.cells = [cell for cell in notebook.cells if "solution" not in cell.metadata.get("tags", [])]
    return (nbformat.writes(notebook) + "\n").encode()
