"""How sure are we?"""

import math

import numpy as np

from evalkit.classroom.marking import Choice, Exercise, Function, Number, Slip

RECALL, MARGIN, PREVALENCE = 0.8, 0.05, 0.1
POSITIVES = round(4 * RECALL * (1 - RECALL) / MARGIN**2)

EXERCISES: dict[str, Exercise] = {
    "predict-the-width": Choice(
        "d",
        why="Width shrinks with the square root of the count, so four times the positives halves it.",
        slips={
            "a": "More cases bring more misses in number, but the interval is for their share.",
            "b": "The estimate is the same, but would 4 heads in 8 tosses tell you as much as 400 in 800?",
            "c": "Certainty does not grow that fast. Look at where n stands in the formula for the margin.",
        },
    ),
    "rows-needed": Number(
        round(POSITIVES / PREVALENCE),
        why="It takes 256 positives, and at 10% prevalence they come with nine times as many negatives.",
        hint="Use the formula above to get the positives. "
        "Then ask how many rows it takes to collect that many.",
        leeway=50,
        slips=[
            Slip(POSITIVES, "That is the number of positives. Only one row in ten is a positive."),
            Slip(
                round(POSITIVES / PREVALENCE / 4),
                "That is a quarter of what is needed. "
                "Check the 4 in the rule, and use the margin on one side only.",
            ),
            Slip(round(POSITIVES / PREVALENCE * MARGIN), "The margin should be squared."),
            Slip(
                math.ceil(POSITIVES * PREVALENCE),
                "You multiplied by the prevalence. Should there be more rows than positives, or fewer?",
            ),
        ],
    ),
    "write-percentile-interval": Function(
        lambda values, level: tuple(np.quantile(values, [(1 - level) / 2, (1 + level) / 2])),
        cases=lambda: [
            {"values": np.arange(101.0), "level": 0.9},
            {"values": np.arange(201.0)[::-1] ** 2, "level": 0.95},
            {"values": np.array([3.0, 1, 2, 9, 4]), "level": 0.5},
            {"values": np.ones(5), "level": 0.95},
        ],
        why="What the level leaves out is split equally between the two tails.",
        hint="Return two numbers, low and high. "
        "np.quantile takes shares from 0 to 1; np.percentile takes 0 to 100.",
        slips=[
            Slip(
                lambda values, level: tuple(np.quantile(values, [1 - level, level])),
                "You cut the whole of 1 - level from each tail. How much is left in the middle then?",
            ),
            Slip(
                lambda values, level: tuple(np.percentile(values, [(1 - level) / 2, (1 + level) / 2])),
                "You gave np.percentile a fraction, and it expects a percentage.",
            ),
            Slip(
                lambda values, level: tuple(np.quantile(values, [0.025, 0.975])),
                "That is always a 95% interval. Use the level that is passed in.",
            ),
        ],
    ),
    "choose-the-split": Choice(
        "c",
        why="The model will meet new patients, so the test set must hold new patients.",
        slips={
            "a": "No file is in both halves, but could the model recognise a patient from her other scans?",
            "b": "Stratifying balances the classes. Does it keep one patient's scans together?",
            "d": "Two scans of one person are never exactly equal. "
            "Are they as different as two people's scans?",
        },
    ),
}
