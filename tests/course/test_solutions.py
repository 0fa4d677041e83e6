import pkgutil
from importlib import import_module

import pytest

from evalkit.classroom import exercises
from evalkit.classroom.check import all_exercises

MODULES = {
    found.name[-2:]: import_module(f"{exercises.__name__}.{found.name}")
    for found in pkgutil.iter_modules(exercises.__path__)
}


@pytest.mark.parametrize("number", MODULES)
def test_each_exercise_starts_unattempted_and_its_solution_is_right(solved, source, number):
    verdicts = {
        name: [each.verdict for each in given] for name, given in solved(number, source).feedback.items()
    }
    assert verdicts == dict.fromkeys(MODULES[number].EXERCISES, ["Not attempted", "Right"])


def test_every_lesson_has_its_exercises(root):
    assert list(MODULES) == [
        path.name[:2] for path in sorted((root / "notebooks").glob("[0-9][0-9]_*.ipynb"))
    ]
    assert all(
        3 <= len(module.EXERCISES) <= 5 for number, module in MODULES.items() if number not in ("00", "10")
    )


def test_no_two_exercises_share_a_name():
    assert len(all_exercises()) == sum(len(module.EXERCISES) for module in MODULES.values())
