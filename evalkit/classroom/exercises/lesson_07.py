"""Can the probabilities be trusted?"""

import numpy as np

from evalkit.classroom.marking import Choice, Exercise, Function, Number, Slip
from evalkit.numbers.confusion import Confusion
from evalkit.numbers.metrics import net_benefit

CLINIC, THRESHOLD = Confusion(tp=40, fp=60, fn=10, tn=90), 0.2

EXERCISES: dict[str, Exercise] = {
    "predict-the-cube": Choice(
        "b",
        why="Cubing keeps the order, which is all that AUROC sees, but every probability shrinks.",
        slips={
            "a": "The probabilities do get smaller. But does any woman overtake another in the ranking?",
            "c": "The order stays. But what happens to a probability of 0.5, and to a sum of such numbers?",
            "d": "Try it on 0.5. Does a number between 0 and 1 grow when it is cubed?",
        },
    ),
    "write-brier": Function(
        lambda y_true, y_prob: np.mean((y_prob - y_true) ** 2),
        cases=lambda: [
            {"y_true": np.array(y), "y_prob": np.array(p)}
            for y, p in [
                ([1, 0, 0, 1], [0.9, 0.2, 0.6, 0.4]),
                ([1, 0], [1.0, 0.0]),
                ([1, 0], [0.0, 1.0]),
                ([0], [0.5]),
            ]
        ],
        why="Squaring makes a confident miss cost far more than a hesitant one.",
        hint="Find each row's gap between probability and outcome, square it, and only then average.",
        slips=[
            Slip(
                lambda y, p: np.mean(np.abs(p - y)),
                "That is the mean absolute error, which rewards exaggerating to 0 and 1.",
            ),
            Slip(lambda y, p: np.sum((p - y) ** 2), "That is a sum, so it grows with the number of rows."),
            Slip(
                lambda y, p: np.mean(p - y) ** 2,
                "You averaged before squaring, so errors in opposite directions cancel.",
            ),
            Slip(
                lambda y, p: np.mean((p >= 0.5) != y),
                "You turned the probabilities into predictions first. Keep them as they are.",
            ),
        ],
    ),
    "argmax-or-threshold": Choice(
        "b",
        why="Only P(high) and the costs matter for this decision, and 0.30 is well above "
        "the threshold of 0.1.",
        slips={
            "a": "That is argmax, which treats all mistakes as equally costly. Are they, at this clinic?",
            "c": "0.5 is the threshold for equal costs. What threshold do costs of 1 and 9 give?",
            "d": "The decision is right, but this reason would refer someone with (0.45, 0.54, 0.01) too. "
            "Which probability do the costs concern?",
        },
    ),
    "net-benefit-by-hand": Number(
        net_benefit(CLINIC, THRESHOLD),
        why="At 0.2, four false alarms cancel one find. So 40 - 15 = 25 finds remain, among 200 women.",
        hint="Weigh each false positive by the odds of the threshold, subtract from the true "
        "positives, and divide by n.",
        slips=[
            Slip(
                (CLINIC.tp - CLINIC.fp * THRESHOLD) / CLINIC.total,
                "You weighed the false positives by the threshold. The weight is its odds.",
            ),
            Slip(
                net_benefit(CLINIC, 1 - THRESHOLD),
                "The odds are upside down. At a low threshold, should a false alarm count for "
                "much, or for little?",
            ),
            Slip(
                net_benefit(CLINIC, 0.5),
                "You gave a false alarm the same weight as a find, which is right only at "
                "a threshold of 0.5.",
            ),
            Slip(
                round(net_benefit(CLINIC, THRESHOLD) * CLINIC.total),
                "That is the total for the clinic. Net benefit is per case.",
            ),
        ],
    ),
}
