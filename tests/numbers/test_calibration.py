import math

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import expit, logit
from sklearn.calibration import calibration_curve

import evalkit as ek
from evalkit.numbers.concerns import poorly_calibrated


def simulated(rows, slope=1.0, shift=0.0, seed=0):
    rng = np.random.default_rng(seed)
    logits = rng.normal(-1, 1.5, rows)
    return rng.random(rows) < expit(shift + slope * logits), expit(logits)


def test_figures_follow_their_definitions():
    y, p = simulated(500, slope=0.6, shift=0.4)

    def deviance(intercept, slope):
        z = intercept + slope * logit(p)
        return np.sum(np.logaddexp(0, z) - y * z)

    result = ek.calibration(y, p)
    assert result.brier == pytest.approx(np.mean((p - y) ** 2))
    assert result.log_loss == pytest.approx(deviance(0, 1) / 500)
    assert result.oe_ratio == pytest.approx(y.sum() / p.sum())
    assert result.slope == pytest.approx(minimize(lambda b: deviance(*b), [0, 1]).x[1], abs=1e-5)
    assert result.intercept == pytest.approx(minimize(lambda b: deviance(b[0], 1), [0]).x[0], abs=1e-5)
    assert result.note == ""


@pytest.mark.parametrize("strategy", ["quantile", "uniform"])
def test_bins_agree_with_scikit_learn(scored, strategy):
    y, p = scored[0], expit(scored[1])
    bins = ek.calibration(y, p, n_bins=7, strategy=strategy).to_frame()
    np.testing.assert_allclose(
        bins[["observed", "predicted"]].T, calibration_curve(y, p, n_bins=7, strategy=strategy)
    )
    assert (bins.cases.sum(), bins.positives.sum()) == (len(y), y.sum())


def test_equal_probabilities_make_one_bin():
    result = ek.calibration([1, 0, 0, 0], [0.7] * 4)
    np.testing.assert_allclose(result.to_frame()[["predicted", "observed"]], [[0.7, 0.25]])
    assert result.brier == pytest.approx(0.39)
    assert result.intercept == pytest.approx(logit(0.25) - logit(0.7))
    assert math.isnan(result.slope)
    assert "every probability is the same" in repr(result)


def test_separated_classes_have_no_slope():
    assert "do not overlap" in ek.calibration([0, 0, 1, 1], [0.1, 0.2, 0.8, 0.9]).note


@pytest.mark.parametrize(("smallest", "zero_read_as"), [(0.2, 0.001), (1e-5, 1e-5)])
def test_certainties_follow_the_documented_rule(smallest, zero_read_as):
    y, others = [1, 1, 0, 0, 1, 0], [smallest, 0.7, 0.6, 0.3]
    result, moved = ek.calibration(y, [0, 1, *others]), ek.calibration(y, [zero_read_as, 0.999, *others])
    assert (result.slope, result.intercept) == pytest.approx((moved.slope, moved.intercept))
    assert 36 / 6 < result.log_loss < 40 / 6
    assert "exactly 0 or 1 (2)" in result.note


def test_margins_are_refused():
    with pytest.raises(ValueError, match="between 0 and 1.*predict_proba"):
        ek.calibration([0, 1], [-0.5, 1.2])


@pytest.mark.parametrize(
    ("rows", "fault", "fewest", "most"),
    [(200, {}, 0, 2), (5000, {}, 0, 0), (1000, {"shift": 1}, 30, 30), (1000, {"slope": 0.5}, 30, 30)],
)
def test_the_calibration_warning_tells_faults_from_noise(rows, fault, fewest, most):
    warnings = sum(
        poorly_calibrated(ek.calibration(*simulated(rows, seed=seed, **fault))) for seed in range(30)
    )
    assert fewest <= warnings <= most
