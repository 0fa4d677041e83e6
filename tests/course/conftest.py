import re
import warnings
from contextlib import chdir
from functools import cache
from types import SimpleNamespace

import matplotlib.pyplot as plt
import nbformat
import pytest

import evalkit as ek
from evalkit.classroom.handout import copy_course
from evalkit.inputs import maternal_health


@pytest.fixture(scope="session", params=["uci", "simulated"])
def source(request):
    if request.param == "uci":
        request.getfixturevalue("real_file")
    return request.param


@pytest.fixture(scope="session")
def solved(tmp_path_factory):
    """Runs a lesson with each worked solution after its exercise, and gives its variables as attributes."""
    course = tmp_path_factory.mktemp("course")
    list(copy_course(course))
    real_copy = maternal_health.local_copy()

    @cache
    def run(number, source=None):
        (path,) = (course / "notebooks").glob(f"{number}_*.ipynb")
        variables, feedback, check = {}, {}, ek.check
        with (
            pytest.MonkeyPatch.context() as patch,
            chdir(path.parent),
            plt.rc_context(),
            warnings.catch_warnings(),
        ):
            warnings.simplefilter("error")
            warnings.filterwarnings("ignore", "This is SIMULATED data")
            patch.setattr(maternal_health, "local_copy", lambda: real_copy if source == "uci" else None)
            patch.setattr(plt, "show", lambda: plt.close("all"))
            patch.setitem(
                vars(ek),
                "check",
                lambda name, answer: feedback.setdefault(name, []).append(check(name, answer)),
            )
            for cell in nbformat.read(path, 4).cells:
                if cell.cell_type == "code":
                    exec(cell.source, variables)
                elif "solution" in cell.metadata.get("tags", []):
                    exec(re.search("```python\n(.*)```", cell.source, re.DOTALL)[1], variables)
        if "data" in variables:
            assert variables["data"].attrs["source"] == source
        return SimpleNamespace(**variables, feedback=feedback)

    return lambda number, source=None: run(number, None if number in ("01", "03", "04", "10") else source)
