"""Write lesson 10's example file: out-of-fold probabilities that a handwritten digit is an 8."""

from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.datasets import load_digits
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

TARGET = Path(__file__).parent.parent / "data" / "digits_predictions.csv"


def predictions() -> pd.DataFrame:
    pixels, digit = load_digits(return_X_y=True)
    model = make_pipeline(StandardScaler(), LogisticRegression(solver="newton-cholesky", tol=1e-10))
    probability = cross_val_predict(model, pixels, digit == 8, cv=5, method="predict_proba")[:, 1]
    truth = np.where(digit == 8, "eight", "other")
    return pd.DataFrame({"image": range(len(digit)), "truth": truth, "probability": probability.round(7)})


if __name__ == "__main__":
    predictions().to_csv(TARGET, index=False, float_format="%.7f", lineterminator="\n")
