"""Your own data."""

from evalkit.classroom.marking import Choice, Exercise

EXERCISES: dict[str, Exercise] = {
    "read-the-warning": Choice(
        "b",
        why="An AUROC that far from 0.5 is a strong signal, so the likely fault is in the labelling.",
        slips={
            "a": "A model that knew nothing would get about 0.5. What does it take to be wrong so reliably?",
            "c": "AUROC takes in every threshold at once. Can moving one of them change it?",
            "d": "That may turn out to be the true figure. "
            "But until you find the cause, which cases get flagged?",
        },
    ),
}
