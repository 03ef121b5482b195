"""Class weights and sample weights, against LIBSVM and against repeated rows."""

import numpy as np
import pytest
from sklearn import svm
from sklearn.metrics import accuracy_score
from sklearn.utils.class_weight import compute_sample_weight

import twinsphere as ts
from oracles_samples import CLASSIFIERS, NOVELTY, configured, labels_for

rng = np.random.default_rng(0)
y = np.repeat(["common", "rare", "some"], [60, 8, 22])
X = rng.normal(size=(90, 3)) + 1.2 * (y[:, None] == np.unique(y))
WEIGHTS = rng.uniform(0.2, 3, 90)


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("class_weight", ["balanced", {"rare": 7.5}])
@pytest.mark.parametrize("weights", [None, WEIGHTS[:68]], ids=["plain", "weighted"])
def test_weighted_svc_equals_libsvms(kernel, class_weight, weights):
    ours = ts.SVC(kernel=kernel, sigma=1.5, class_weight=class_weight).fit(X[:68], y[:68], weights)
    if class_weight == "balanced":  # scikit-learn's SVC counts rows for this, and not their weights
        totals = np.bincount(y[:68] == "rare", weights)
        class_weight = dict(zip(["common", "rare"], totals.sum() / 2 / totals))
    peer = svm.SVC(kernel=kernel, gamma=0.5 / 1.5**2, class_weight=class_weight, tol=1e-9)
    expected = peer.fit(X[:68], y[:68], weights).decision_function(X)
    assert np.abs(ours.decision_function(X) - expected).max() < 1e-4


def test_balanced_svc_at_its_defaults_equals_libsvms_on_standardised_rows():
    Z = ts.Standardizer().fit_transform(X[:68])
    ours, peer = ts.SVC(class_weight="balanced"), svm.SVC(class_weight="balanced", tol=1e-9)
    scores = [model.fit(Z, y[:68]).decision_function(Z) for model in (ours, peer)]
    assert np.abs(scores[0] - scores[1]).max() < 1e-4


EQUAL_CLASSES = ts.HSMCSVM | ts.LSHSMCSVM | ts.GEPSVM
WEIGHING = [model for model in CLASSIFIERS + NOVELTY if not isinstance(model, EQUAL_CLASSES)]


@pytest.mark.parametrize("model", WEIGHING, ids=repr)
def test_balanced_is_a_sample_weight_on_every_row_of_a_class(model):
    labels = labels_for(model, y)
    by_class = configured(model, sigma=1.5, class_weight="balanced").fit(X, labels)
    by_row = configured(model, sigma=1.5).fit(X, labels, compute_sample_weight("balanced", labels))
    assert np.allclose(by_class.function_values(X), by_row.function_values(X), atol=1e-7)


@pytest.mark.parametrize("model", WEIGHING, ids=repr)
def test_a_heavier_class_is_predicted_more_often_even_by_a_model_that_balances_itself(model):
    labels, unseen = np.where(y == "common", 1, -1), np.random.default_rng(1).normal(0.4, 1, (500, 3))
    fits = [configured(model, class_weight={label: 5}).fit(X, labels) for label in (-1, 1)]
    lighter, heavier = (np.mean(fit.predict(unseen) == 1) for fit in fits)
    assert lighter < heavier


@pytest.mark.parametrize("kind", EQUAL_CLASSES.__args__)
def test_a_model_that_counts_classes_equally_says_so(kind):
    balanced = kind(class_weight="balanced").fit(X, y)
    assert np.array_equal(balanced.decision_function(X), kind().fit(X, y).decision_function(X))
    with pytest.raises(ValueError, match="counts every class equally"):
        kind(class_weight={"rare": 2}).fit(X, y)


@pytest.mark.parametrize(
    ("class_weight", "words"),
    [({"Rare": 2}, "names 'Rare'"), ({"rare": -1}, "positive"), ("balance", "'balanced'"), ([1, 2], "dict")],
)
def test_a_wrong_class_weight_is_named(class_weight, words):
    with pytest.raises(ValueError, match=words):
        ts.SVC(class_weight=class_weight).fit(X, y)


@pytest.mark.parametrize("kind", [ts.SVR, ts.SVDD])
def test_a_model_without_classes_takes_no_class_weight(kind):
    assert "class_weight" not in kind().get_params()


@pytest.mark.parametrize("model", [ts.SVC(), ts.TWSVM(), svm.SVC()], ids=repr)
def test_a_weighted_search_equals_separate_weighted_fits(model):
    grid, folds = (
        {"C": [0.3, 5.0], "class_weight": [None, "balanced", {"rare": 4}]},
        ts.stratified_folds(y, 3),
    )
    search = ts.GridSearch(model, grid, folds, standardize=False).fit(X, y, sample_weight=WEIGHTS)
    for params, found in zip(search.cv_results_["params"], search.fold_scores_.reshape(-1, 3)):
        for (train, test), score in zip(folds, found):
            point = type(model)(**params).fit(X[train], y[train], WEIGHTS[train])
            assert score == pytest.approx(
                accuracy_score(y[test], point.predict(X[test]), sample_weight=WEIGHTS[test])
            )
    best = type(model)(**search.best_params_).fit(X, y, WEIGHTS)
    assert np.allclose(search.decision_function(X), best.decision_function(X))


def test_rows_of_weight_zero_play_no_part_in_a_search():
    spoilt, weights = np.vstack([100 + X[:9], X]), np.append(np.zeros(9), np.ones(90))
    search = ts.GridSearch(ts.LSTSVM(), cv="loo").fit(spoilt, np.append(y[-9:], y), sample_weight=weights)
    assert np.allclose(search.scores_, ts.GridSearch(ts.LSTSVM(), cv="loo").fit(X, y).scores_)


def test_a_fold_may_lack_a_class_that_has_a_weight():
    search = ts.GridSearch(ts.SVC(class_weight={"rare": 5}), {"C": [1.0]}, cv=3).fit(
        X[7:61], [*"ab" * 26, "a", "rare"]
    )
    assert np.isfinite(search.fold_scores_).all()


def test_class_weights_with_numbers_as_labels_are_saved(tmp_path):
    model = ts.SVC(class_weight={np.int64(1): 4, 0: 0.5}).fit(X, (y == "rare").astype(int))
    ts.save(model, tmp_path / "m")
    assert ts.load(tmp_path / "m").class_weight == {1: 4, 0: 0.5}


@pytest.mark.parametrize("model", [ts.SVC(), ts.SVR()], ids=repr)
def test_score_refuses_negative_weights(model):
    rows, labels = np.arange(4.0)[:, None], [0, 0, 1, 1]
    with pytest.raises(ValueError, match="sample_weight must be finite and not negative"):
        model.fit(rows, labels).score(rows, labels, sample_weight=[1, 1, 1, -2])
