import os
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from evalkit.inputs import maternal_health


@pytest.fixture(scope="session")
def root():
    return Path(__file__).parent.parent


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


@pytest.fixture(scope="session")
def real_file():
    return maternal_health.local_copy() or pytest.skip("needs the UCI file: run `evalkit fetch`")


@pytest.fixture(scope="session")
def asah():
    if not (path := os.environ.get("ASAH_CSV")):
        pytest.skip("needs pROC's aSAH data: set ASAH_CSV to its path")
    return pd.read_csv(path)


@pytest.fixture(params=range(24))
def scored(request):
    """Random labels and scores: few or many, heavily tied or all distinct, good or backwards."""
    rng = np.random.default_rng(request.param)
    size = rng.choice([4, 15, 120])
    y = np.append([0, 0, 1, 1], rng.random(size) < rng.uniform(0.1, 0.9)).astype(int)
    scores = rng.normal(y * rng.uniform(-1, 2.5)).round(rng.choice([0, 1, 12])) + 0.25
    return y, scores
