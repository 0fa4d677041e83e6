"""Write the simulated stand-in for the maternal-health data, from nothing but the rough figures below."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

TARGET = Path(__file__).parent.parent / "data" / "maternal_health_simulated.csv"
SEED = 0

# Per risk level: rows; distinct rows; and kinds of patient, each with its share, median age, mean systolic
# pressure, chance of high blood sugar and chance of fever.
LEVELS = {
    "low risk": (406, 234, [(1.0, 24, 106, 0.02, 0.11)]),
    "mid risk": (336, 106, [(0.85, 24, 112, 0.04, 0.28), (0.15, 38, 122, 0.7, 0.1)]),
    "high risk": (
        272,
        112,
        [(0.56, 42, 135, 0.85, 0.05), (0.22, 22, 100, 0.6, 0.9), (0.22, 26, 132, 0.2, 0.2)],
    ),
}
SHARED_BY_LOW_AND_MID = 36


def patients(rng: np.random.RandomState, count: int, kinds: Sequence[tuple[float, ...]]) -> pd.DataFrame:
    table = np.array(kinds)
    _, age, pressure, sugar, fever = table[rng.choice(len(table), count, p=table[:, 0])].T
    systolic = np.clip(rng.normal(pressure, 13), 70, 160)
    high_sugar, has_fever = rng.rand(count) < sugar, rng.rand(count) < fever
    return pd.DataFrame(
        {
            "Age": (age * rng.lognormal(0, 0.38, count)).clip(12, 66).round().astype(int),
            "SystolicBP": (systolic / 5).round().astype(int) * 5,
            "DiastolicBP": (rng.normal(10 + 0.59 * systolic, 8).clip(50, 100) / 5).round().astype(int) * 5,
            "BS": np.where(high_sugar, rng.uniform(8.5, 19, count), rng.normal(7.1, 0.5, count)).round(1),
            "BodyTemp": np.where(has_fever, rng.randint(100, 104, count), 98.0),
            "HeartRate": rng.normal(62 + 0.11 * pressure, 8).clip(60, 90).round().astype(int),
        }
    )


def simulate() -> pd.DataFrame:
    rng = np.random.RandomState(SEED)  # The legacy generator's stream is frozen across NumPy versions.
    distinct = {level: patients(rng, count, kinds) for level, (_, count, kinds) in LEVELS.items()}
    # As in the real table, some measurements appear under two risk levels, and two heart rates are typos.
    distinct["mid risk"][:SHARED_BY_LOW_AND_MID] = distinct["low risk"][:SHARED_BY_LOW_AND_MID]
    levels = []
    for level, (rows, count, _) in LEVELS.items():
        copies = 1 + rng.multinomial(rows - count, rng.dirichlet(np.ones(count)))
        if level == "low risk":
            distinct[level].loc[np.flatnonzero(copies == 2)[-1], "HeartRate"] = 7
        levels.append(distinct[level].loc[np.repeat(np.arange(count), copies)].assign(RiskLevel=level))
    table = pd.concat(levels)
    return table.iloc[rng.permutation(len(table))].reset_index(drop=True)


if __name__ == "__main__":
    simulate().to_csv(TARGET, index=False, lineterminator="\n")
