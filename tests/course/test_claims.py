"""What the prose says about the outputs. Claims on maternal health are tested on both data sets."""

import numpy as np
from pytest import approx
from sklearn.calibration import calibration_curve

import evalkit as ek


def test_01(solved):
    n = solved("01")
    assert (n.accuracy, n.precision, n.recall) == (0.75, 1, 2 / 3)
    figures = [n.parcels.accuracy, n.stamp.accuracy, n.parcels.f1, n.damaged.f1]
    assert figures == approx([0.902, 0.982, 0.948, 0.154], abs=5e-4)


def test_02(solved, source):
    n = solved("02", source)
    assert (n.y.sum(), len(n.X_train), len(n.X_test)) == (272, 811, 203)
    for feature in n.X_train:
        low, high = (n.X_train[feature][n.y_train == label] for label in (0, 1))
        assert high.min() < low.max()
        assert high.mean() > low.mean() or feature not in ("BS", "SystolicBP", "DiastolicBP")
    assert [np.ptp(n.X_train.BodyTemp), np.ptp(n.X_train.SystolicBP)] == approx([5, 90], rel=0.1)
    assert n.model_cv.accuracy == approx(0.85, abs=0.01)
    assert n.dummy_cv.accuracy == approx(0.73, abs=0.005)
    assert 1 - n.model_cv.recall == approx(2 / 5, abs=0.03)
    for (rows, _), c in n.runs.items():
        if "dummy" not in rows:
            assert c.accuracy - c.baseline_accuracy == approx(0.1, abs=0.035)
            assert c.recall < c.accuracy - 0.15


def test_03(solved):
    n = solved("03")
    point = n.versicolor.best("f1")
    assert [n.versicolor.average_precision, point.confusion.f1] == approx([0.9656, 0.9057], abs=5e-5)
    assert [point.threshold, -n.setosa.best("f1").threshold] == approx([0.056, 0.204], abs=5e-4)
    assert (n.versicolor.at(0.5).precision, n.versicolor.at(0).recall, n.versicolor.at(0).fp) == (1, 1, 5)
    assert np.diff(n.precision).min() < 0 < np.diff(n.precision).max()
    assert n.X[n.y == 0, 2].max() < n.X[n.y == 1, 2].min()


def test_04(solved):
    n = solved("04")
    assert [n.flowers.auroc, n.wins.mean(), n.crowded.auroc] == approx([0.9679] * 3, abs=5e-5)
    assert (round(n.by_gmean.confusion.gmean, 4), round(n.by_gmean.threshold, 3)) == (0.9005, 0.067)
    assert [(p.confusion.fp, p.confusion.fn) for p in (n.by_gmean, n.by_f1)] == [(4, 1), (5, 0)]
    assert len(set(n.scores)) == 50
    assert n.crowded.average_precision < n.flowers.average_precision - 0.15
    assert n.crowded.best("f1").threshold > n.crowded.best("gmean").threshold + 0.2
    assert n.crowded.best("gmean").threshold == n.by_gmean.threshold


def test_05(solved, source):
    n = solved("05", source)
    assert np.mean(n.promised) - np.mean(n.delivered) == approx(0.07, abs=0.007)
    default = n.tuning.at(0.5)
    assert default.recall < 0.7 < 0.9 < default.specificity
    assert default.cost(**n.COSTS) > n.tuning.at(0).cost(**n.COSTS)
    assert all(threshold < 0.3 for rule, threshold in n.rules.items() if rule != "default")
    assert n.tuning.at(n.rules["best F1"]).cost(**n.COSTS) > n.cost.min()
    assert 0 < abs(n.tuned.best_threshold_ - n.rules["cheapest"]) < 0.02
    assert n.at_shipped.fn < n.at_default.fn / 2
    assert n.at_shipped.fp > n.at_default.fp
    assert n.at_shipped.cost(**n.COSTS) < n.at_default.cost(**n.COSTS)


def test_06(solved, source):
    n = solved("06", source)
    assert np.ptp(n.f1_by_split) > 0.1
    assert min(n.f1_by_split) < n.published.f1 < np.median(n.f1_by_split)
    assert solved("02", source).runs["test", "this run"].f1 > n.published.f1
    assert sum(not each.low <= 0.6 <= each.high for each in n.simulated) == 4
    assert n.coverage[10] < 0.9 < 0.93 < n.coverage[270]
    assert n.X.duplicated().mean() > 0.5
    assert n.groups.nunique() == 416
    assert n.has_twin.mean() > 0.5
    loss = n.leakage.xs("twins split up", level=1) - n.leakage.xs("twins together", level=1)
    assert (loss.loc["random forest"] > 2 * loss.loc["logistic regression"]).all()
    assert n.leakage.loc[("random forest", "twins split up"), "AUROC"] > 0.97
    assert n.by_group.high - n.by_group.low > 1.3 * (n.by_row.high - n.by_row.low)


def test_07(solved, source):
    n = solved("07", source)
    original, cubed = (ek.sweep(n.y, p) for p in n.models.values())
    assert original.auroc == cubed.auroc
    gaps = {
        name: np.subtract(*calibration_curve(n.y, p, n_bins=5, strategy="quantile"))
        for name, p in n.models.items()
    }
    assert np.abs(gaps["original"]).mean() < 0.06 < 0.1 < gaps["cubed"].mean()
    assert n.repair["weighted"].oe_ratio < 0.8
    assert n.repair["recalibrated"].oe_ratio == approx(1, abs=0.05)
    assert ek.calibration(n.y, n.models["cubed"]).log_loss > n.log_loss(n.y, np.full(1014, n.y.mean()))
    assert n.per_class.mean() == approx(np.mean(n.argmax == n.level), abs=0.01)
    cubed_figures = ek.calibration(n.y, n.models["cubed"])
    assert [cubed_figures.oe_ratio, cubed_figures.slope] == approx([2, 0.5], rel=0.2)
    assert n.per_class[1] < 0.5 < n.per_class.mean()
    argmax, thresholded = n.matrices.values()
    assert thresholded.fn < argmax.fn / 2
    assert thresholded.fp > 2 * argmax.fp
    assert thresholded.cost(fp_cost=1, fn_cost=9) < argmax.cost(fp_cost=1, fn_cost=9)

    def everyone(t):
        return n.y.mean() - (1 - n.y.mean()) * t / (1 - t)

    assert all(original.net_benefit(t) > max(0, everyone(t)) for t in np.linspace(0.1, 0.6, 51))
    assert all(cubed.net_benefit(t) < everyone(t) for t in (0.02, 0.05, 0.1))


def test_08(solved, source):
    n = solved("08", source)
    assert n.clinics[["recall", "specificity", "AUROC"]].std().max() < 1e-12
    assert n.clinics.precision.is_monotonic_decreasing
    assert n.clinics["cheapest threshold"].is_monotonic_increasing
    assert np.ptp(n.clinics["cheapest threshold"]) > 0.3
    assert n.y_rare.mean() == approx(0.05, abs=0.001)
    before, after = (ek.calibration(n.y_rare, p).oe_ratio for p in n.versions.values())
    assert before < 1 / 3 < 2 * before < after < ek.calibration(n.y_live, n.scores).oe_ratio < 1
    same, meter, definition = n.stories.values()
    assert meter.flagged < 0.8 * same.flagged == 0.8 * definition.flagged
    assert max(meter.recall, definition.recall) < same.recall - 0.05
    old_recall, new_recall, old_specificity, new_specificity = (i.estimate for i in n.audited.values())
    assert n.new_threshold < n.threshold
    assert new_recall > old_recall
    assert new_specificity < old_specificity
    lowest, *_, highest = sorted(n.by_age["recall"].values(), key=lambda interval: interval.estimate)
    assert lowest.estimate < highest.estimate - 0.05
    assert lowest.high - lowest.low > 0.2


def test_09(solved, source):
    n = solved("09", source)
    assert n.sweeps["candidate"].auroc > n.sweeps["current"].auroc
    assert n.overall.estimate < 0
    assert n.paired.std() < 0.8 * n.unpaired.std()
    assert (
        n.delong.difference.high - n.delong.difference.low < n.auroc_difference.high - n.auroc_difference.low
    )
    assert n.saving.max() > n.saving.sum() / 3
    assert n.copies > 1
    assert n.matrices["candidate"].fn == 0
    assert n.verdict == {"uci": "deploy the candidate", "simulated": "keep the current model"}[source]


def test_10(solved):
    n = solved("10")
    c = n.mine.at(n.THRESHOLD)
    assert (c.total, round(c.accuracy, 2), round(c.baseline_accuracy, 2)) == (1797, 0.94, 0.9)
    assert c.recall == approx(2 / 3, abs=0.02)
    assert c.precision > 0.7
    assert n.report.warnings == ["Poor calibration"]
    assert ek.calibration(n.y_true, n.y_score, pos_label="eight").slope < 0.8


def test_repeated_rows_stay_on_one_side_of_every_later_split(solved, source):
    seven, eight, nine = (solved(number, source) for number in ("07", "08", "09"))
    splits = [
        *[(seven.X, *fold) for fold in seven.folds],
        *[(seven.X_train, *fold) for fold in seven.inner_folds],
        (eight.X, eight.train, eight.live),
        *[(eight.X_train, *fold) for fold in eight.folds],
        (eight.X_live, eight.fresh, eight.audit),
        (nine.X, nine.train, nine.test),
        *[(nine.X_train, *fold) for fold in nine.folds],
    ]
    assert len(splits) == 23
    assert all(X.iloc[one].merge(X.iloc[other]).empty for X, one, other in splits)
