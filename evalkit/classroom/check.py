"""Looking up an exercise and marking an answer."""

import pkgutil
from difflib import get_close_matches
from functools import cache
from importlib import import_module
from typing import Any

from evalkit.classroom import exercises
from evalkit.classroom.marking import Exercise, Feedback, not_attempted


def check(name: str, answer: Any = ...) -> Feedback:
    """Say whether an answer is right and, if it is a known slip, which one.

    Parameters
    ----------
    name : str
        The exercise's name, as given in the lesson.
    answer : number, letter or function
        `...` or None counts as not attempted.

    Examples
    --------
    >>> check("warm-up", 3 / 12).correct
    True
    """
    known = all_exercises()
    if not isinstance(name, str):
        raise ValueError(
            'The name of the exercise comes first, in quotation marks: ek.check("name", answer).'
        )
    if name not in known:
        (nearest,) = get_close_matches(name.lower(), known, n=1, cutoff=0)
        raise ValueError(f"There is no exercise named {name!r}. Did you mean {nearest!r}?")
    if answer is ... or answer is None or (isinstance(answer, str) and not answer.strip(" .")):
        return not_attempted("Replace the three dots with your answer, then run this cell again.")
    return known[name].mark(answer)


@cache
def all_exercises() -> dict[str, Exercise]:
    modules = [
        import_module(f"{exercises.__name__}.{found.name}")
        for found in pkgutil.iter_modules(exercises.__path__)
    ]
    return {name: exercise for module in modules for name, exercise in module.EXERCISES.items()}
