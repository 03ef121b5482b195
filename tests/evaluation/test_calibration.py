"""Probabilities, against scikit-learn's Platt scaling, CVXPY and a case whose truth is known."""

import cvxpy as cp
import numpy as np
import pytest
from sklearn.calibration import CalibratedClassifierCV

import twinsphere as ts
from twinsphere.evaluation.calibration import fit_softmax

rng = np.random.default_rng(0)
y = np.repeat([0, 1, 2], [70, 25, 35])
X = rng.normal(size=(130, 2)) + 1.5 * np.eye(3)[y, :2]


@pytest.mark.parametrize("model", [ts.SVC(), ts.TWSVM(), ts.HSMCSVM()], ids=repr)
@pytest.mark.parametrize("weights", [None, rng.integers(1, 4, 130)], ids=["plain", "weighted"])
def test_two_classes_equal_scikit_learns_platt_scaling(model, weights):
    folds = ts.stratified_folds(y == 1)
    ours = ts.Calibrated(model, folds).fit(X, y == 1, sample_weight=weights)
    peer = CalibratedClassifierCV(model, cv=folds, ensemble=False).fit(X, y == 1, sample_weight=weights)
    assert np.abs(ours.predict_proba(X) - peer.predict_proba(X)).max() < 1e-4


def test_many_classes_maximise_the_likelihood():
    scores, sizes = 50 * (np.eye(3)[y] + rng.normal(size=(130, 3))), np.bincount(y)[y, None]
    targets = np.where(np.eye(3)[y], (sizes + 1) / (sizes + 2), 0.5 / (sizes + 2))
    slope, offsets = cp.Variable(), cp.Variable((1, 3))
    logits = slope * scores + np.ones((130, 1)) @ offsets
    loss = cp.sum(cp.log_sum_exp(logits, axis=1)) - cp.sum(cp.multiply(targets, logits))
    cp.Problem(cp.Minimize(loss), [offsets[0, 0] == 0]).solve(cp.CLARABEL)
    found = fit_softmax(scores, np.eye(3)[y])
    assert found[0] == pytest.approx(slope.value, rel=1e-3)
    assert found[1] == pytest.approx(offsets.value[0], abs=1e-3)


def test_two_normal_classes_get_their_true_probabilities_whatever_the_class_weight():
    draw = np.random.default_rng(1)
    labels = draw.random(4000) < 0.1
    x, places = draw.normal(size=4000) + 2 * labels, np.linspace(-1, 3, 9)
    model = ts.Calibrated(ts.SVC(kernel="linear", class_weight="balanced")).fit(x[:, None], labels)
    truth = 1 / (1 + 9 * np.exp(2 - 2 * places))
    assert np.abs(model.predict_proba(places[:, None])[:, 1] - truth).max() < 0.05


def test_separated_classes_and_constant_scores_give_finite_answers():
    apart = ts.Calibrated(ts.SVC()).fit(X + 50 * y[:, None], y).predict_proba(X + 50 * y[:, None])
    assert 0.8 < apart[np.arange(130), y].min() <= apart.max() < 1
    slope, offsets = fit_softmax(np.zeros((130, 3)), np.eye(3)[y])
    assert slope == 0 and np.exp(offsets) == pytest.approx([1, 25 / 70, 35 / 70], abs=0.02)


@pytest.mark.parametrize(
    "model",
    [
        ts.Calibrated(ts.GridSearch(ts.HAMBSVM(), {"C": [1, 4]}, 2), 2),
        ts.GridSearch(ts.Calibrated(ts.SVC(), 2), {"model__C": [1, 4]}, 2),
    ],
    ids=["outside", "inside"],
)
def test_it_combines_with_a_search_and_is_saved(model, tmp_path):
    probabilities = model.fit(X, y, groups=np.arange(130) % 10).predict_proba(X)
    assert (
        np.allclose(probabilities.sum(axis=1), 1) and (model.predict(X) == probabilities.argmax(axis=1)).all()
    )
    ts.save(model, tmp_path / "m")
    assert np.array_equal(ts.load(tmp_path / "m").predict_proba(X), probabilities)


@pytest.mark.parametrize("model", [ts.SVR(), ts.SVDD(), ts.TreeSVM(), ts.SVC], ids=repr)
def test_a_model_without_class_scores_is_refused(model):
    with pytest.raises(ValueError, match="gives scores"):
        ts.Calibrated(model).fit(X, y)


def test_a_class_of_one_row_is_named():
    with pytest.raises(ValueError, match="class 1"):
        ts.Calibrated(ts.SVC()).fit(X[:71], y[:71])


def test_score_needs_a_label_for_each_row():
    model = ts.Calibrated(ts.LSTSVM(), cv=2).fit(X, y)
    assert model.score(X, y) == pytest.approx(np.mean(model.predict(X) == y))
    with pytest.raises(ValueError, match="1 labels"):
        model.score(X, [1])
