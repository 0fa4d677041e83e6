"""Time `read_predictions` on simulated files of growing size, and trace the memory that it takes."""

import tempfile
import time
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd

import evalkit as ek


def measure(path: Path, rows: int) -> None:
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"outcome": rng.choice(["ill", "well"], rows), "risk": rng.random(rows).round(6)})
    (table.to_excel if path.suffix == ".xlsx" else table.to_csv)(path)
    start = time.perf_counter()
    labels, scores = ek.read_predictions(path, label="outcome", score="risk")
    seconds = time.perf_counter() - start
    np.testing.assert_array_equal(labels, table.outcome)
    np.testing.assert_array_equal(scores, table.risk)
    tracemalloc.start()
    ek.read_predictions(path, label="outcome", score="risk")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    print(f"| {path.suffix} | {rows:,} | {seconds:.1f} | {peak / 1e6:.0f} |", flush=True)


if __name__ == "__main__":
    print("| File | Rows | Seconds | Peak MB |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for name, rows in [("a.csv", 250_000), ("a.csv", 10**6), ("a.xlsx", 250_000), ("a.xlsx", 10**6)]:
            measure(Path(folder, name), rows)
