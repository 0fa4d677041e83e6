"""Choosing a threshold."""

import numpy as np

from evalkit.classroom.marking import Choice, Exercise, Function, Number, Slip
from evalkit.numbers.sweep import sweep

FP_COST, FN_COST = 20, 60

EXERCISES: dict[str, Exercise] = {
    "predict-fresh-f1": Choice(
        "a",
        why="The winning threshold owes part of its win to luck on those rows, and the luck "
        "does not carry over.",
        slips={
            "b": "The model saw neither half, but the threshold saw one of them. "
            "Is picking it a kind of fitting?",
            "c": "On the tuning rows no threshold can beat the chosen one. "
            "Does it have that guarantee on the others?",
        },
    ),
    "write-recall-floor": Function(
        lambda y_true, y_score, floor: sweep(y_true, y_score).best("specificity", min_recall=floor).threshold,
        cases=lambda: [
            {"y_true": np.array([1, 0, 1, 1, 0, 1, 0]), "y_score": np.array(scores), "floor": floor}
            for scores, floor in [
                ([0.9, 0.8, 0.7, 0.5, 0.4, 0.3, 0.1], 0.7),
                ([0.9, 0.8, 0.7, 0.5, 0.4, 0.3, 0.1], 0.5),
                ([0.2, 0.1, 0.8, 0.2, 0.6, 0.9, 0.3], 1.0),
                ([0.2, 0.1, 0.8, 0.4, 0.6, 0.9, 0.3], 0.3),
            ]
        ],
        why="Of the thresholds that meet the floor, the highest raises the fewest false alarms.",
        hint="Try the scores as thresholds from the highest down, and stop at the first "
        "whose recall is enough.",
        slips=[
            Slip(
                lambda y, score, floor: score.min(),
                "That is the lowest threshold that meets the floor, and it flags everyone. "
                "Search from the other end.",
            ),
            Slip(
                lambda y, score, floor: max(t for t in score if np.mean(score[y == 1] >= t) > floor),
                "You used > for >= on the floor. A recall exactly at the floor is enough.",
            ),
            Slip(
                lambda y, score, floor: max(t for t in score if np.mean(score[y == 1] > t) >= floor),
                "You used > for >= on the scores. A case whose score equals the threshold is flagged.",
            ),
        ],
    ),
    "cost-threshold": Number(
        FP_COST / (FP_COST + FN_COST),
        why="At a probability of 0.25, flagging and not flagging both cost 15 on average.",
        hint="Decide which mistake is the false positive. "
        "Then find the probability at which both choices cost the same.",
        slips=[
            Slip(
                FN_COST / (FP_COST + FN_COST),
                "The costs are swapped. If misses are dearer, should you flag more readily, or less?",
            ),
            Slip(
                FP_COST / FN_COST,
                "That is the ratio of the costs. A threshold is a probability: a part of a whole.",
            ),
            Slip(0.5, "That is the default, which suits only mistakes that cost the same."),
        ],
    ),
    "where-to-tune": Choice(
        "c",
        why="The threshold is chosen without the test rows, and the shortfall is reported "
        "instead of tuned away.",
        slips={
            "a": "That tunes on the test rows. The new recall would be 0.90 by construction: "
            "what would it say about new patients?",
            "b": "A figure from the rows that chose the threshold is the flattering one. "
            "What were the test rows for?",
            "d": "Trying splits until one agrees is choosing on the test rows by another route.",
        },
    ),
}
