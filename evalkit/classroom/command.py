"""The `evalkit` command."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from evalkit.classroom.handout import copy_course
from evalkit.inputs import maternal_health


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="evalkit", description="Get the course ready for a class.")
    commands = parser.add_subparsers(dest="command", required=True)
    copy = commands.add_parser("copy", help="write the lessons and their example files into a folder")
    copy.add_argument("folder", metavar="DIR", type=Path, help="where to write; files already there are kept")
    copy.add_argument("--no-solutions", action="store_true", help="leave out the worked solutions")
    commands.add_parser("fetch", help="get the real maternal-health data, and print where it is")
    options = parser.parse_args(argv)
    try:
        if options.command == "copy":
            _copy(options.folder.expanduser(), solutions=not options.no_solutions)
        else:
            print(maternal_health.fetch())
    except maternal_health.DownloadError as error:
        print(
            f"evalkit: the data is not on this computer, and {error}. Try again online, or unzip "
            f"{maternal_health.URL} into the course's data folder. "
            "Until then the lessons use simulated data.",
            file=sys.stderr,
        )
        return 1
    except (OSError, ValueError) as error:
        print(f"evalkit: {error}", file=sys.stderr)
        return 1
    return 0


def _copy(folder: Path, *, solutions: bool) -> None:
    outcomes = dict(copy_course(folder, solutions=solutions))
    kept = [path for path, written in outcomes.items() if not written]
    for path in kept:
        print(f"kept {path} (already there)")
    print(f"Wrote {len(outcomes) - len(kept)} files to {folder} and kept {len(kept)}.")
    if not solutions and any(path.suffix == ".ipynb" for path in kept):
        print("Lessons that were kept still hold any solutions they had. For a handout, use a new folder.")
    print(f'To start, run: jupyter lab "{folder}"\nThen open notebooks/{next(iter(outcomes)).name}')
