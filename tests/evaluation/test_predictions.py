"""What `compare` keeps, its weights and its noise, against scikit-learn's own cross-validation."""

import numpy as np
import pytest
from scipy import sparse
from sklearn import metrics, svm
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import ShuffleSplit, cross_val_predict, cross_val_score
from sklearn.neighbors import KNeighborsClassifier

import twinsphere as ts
from twinsphere.cli.catalogue import MODELS

PLAIN = {"cv": 3, "tune": False, "standardize": False}


def blobs(sizes, gap=1.0):
    codes = np.repeat(np.arange(len(sizes)), sizes)
    return np.random.default_rng(0).normal(size=(len(codes), 2)) + gap * codes[:, None], np.array([*"abc"])[
        codes
    ]


@pytest.mark.parametrize("sizes", [(12, 30), (12, 15, 20)])
def test_any_measure_can_be_had_afterwards_also_from_the_cache(sizes, tmp_path):
    (X, y), model = blobs(sizes), LogisticRegression()
    ts.compare([model], (X, y), cache=tmp_path, **PLAIN)
    result, folds = ts.compare([model], (X, y), cache=tmp_path, **PLAIN), ts.stratified_folds(y, 3)
    [[kept]] = result.predictions.values()
    predicted, scores = (
        cross_val_predict(model, X, y, cv=folds, method=m) for m in ("predict", "decision_function")
    )
    assert result.n_cached == 3 and kept.y_pred.tolist() == predicted[kept.rows].tolist()
    np.testing.assert_allclose(kept.scores, scores[kept.rows])
    for measure in "mcc", ts.mcc, metrics.matthews_corrcoef, metrics.get_scorer("matthews_corrcoef"):
        assert result.table(measure).mean.item() == pytest.approx(metrics.matthews_corrcoef(y, predicted))
    auc = np.mean([ts.roc_auc(y[test], scores[test]) for _, test in folds])
    assert result.table("roc_auc").mean.item() == pytest.approx(auc)
    for name in "neg_log_loss", "roc_auc_ovr", *(["roc_auc"] * (len(sizes) == 2)):
        expected = cross_val_score(model, X, y, cv=folds, scoring=name).mean()
        assert result.table(metrics.get_scorer(name)).mean.item() == pytest.approx(expected)
    assert not result.table(metrics.zero_one_loss).higher_is_better
    by_fold, table = (
        cross_val_score(model, X, y, cv=folds, scoring="f1_macro"),
        result.table("f1", per_fold=True),
    )
    assert (table.mean.item(), table.std.item()) == pytest.approx((by_fold.mean(), by_fold.std(ddof=1)))
    assert result.table("fit_seconds").mean.item() == pytest.approx(
        np.mean([r["fit_seconds"] for r in result.records])
    )


def test_a_scorer_of_regressors():
    X, _ = blobs((20,))
    result = ts.compare([Ridge()], (X[:, :1], X.sum(axis=1)), **PLAIN)
    negated = result.table(metrics.get_scorer("neg_mean_absolute_error"))
    assert negated.mean == pytest.approx(-result.table("mae").mean) and negated.higher_is_better


def test_a_model_without_scores_is_left_out_of_the_auc_alone():
    result = ts.compare([ts.TreeSVM(), KNeighborsClassifier()], blobs((9, 9, 2)), **PLAIN)
    table = result.table("roc_auc")
    assert table.models == ("KNeighborsClassifier",) and np.isfinite(table.mean).all()
    assert (
        table.notes == ["TreeSVM is left out, since it gives no scores."] and len(result.table().models) == 2
    )


@pytest.mark.parametrize("positive", ["a", "minority", {"d": "a"}])
def test_the_positive_class_is_tuned_for_and_named(positive):
    X, y = blobs((10, 40))
    settings = {
        "cv": 2,
        "inner_cv": 2,
        "scoring": "average_precision",
        "grids": {"SVC": {"sigma": [0.1, 1, 9]}},
    }
    named = ts.compare([ts.SVC()], {"d": (X, y)}, positive=positive, **settings)
    renamed = ts.compare([ts.SVC()], {"d": (X, y == "a")}, **settings)
    for measure in "average_precision", "sensitivity", "specificity":
        assert named.table(measure).mean == pytest.approx(renamed.table(measure).mean)
    assert "The positive class is 'a' in d." in named.table().notes


@pytest.mark.parametrize("estimate", ["nested", "optimistic"])
def test_weights_reach_the_fits_and_the_measures(estimate):
    (X, y), w = blobs((15, 30)), np.random.default_rng(1).uniform(0.1, 3, 45)
    settings = {"sample_weight": w, "class_weight": {"a": 3}, "estimate": estimate, "standardize": False}
    result = ts.compare([ts.GridSearch(ts.SVC(sigma=1.0), {"C": [1]})], (X, y), cv=3, **settings)
    theirs = svm.SVC(gamma=0.5, class_weight={0: 3}, tol=1e-9)  # cross_val_predict numbers the labels
    folds, weights = ts.stratified_folds(y, 3), {"sample_weight": w}
    scores = cross_val_predict(theirs, X, y, cv=folds, params=weights, method="decision_function")
    [[kept]] = result.predictions.values()
    np.testing.assert_allclose(kept.scores, scores[kept.rows], atol=1e-5)
    assert result.table().mean.item() == pytest.approx(np.average((scores > 0) == (y == "b"), weights=w))


def test_a_minority_class_is_found_unless_the_weights_are_turned_off():
    models = {
        "SVC": ts.SVC(),
        "OVR": ts.OneVsRest(ts.SVC()),
        "own": ts.SVC(class_weight=None),
        "knn": KNeighborsClassifier(),
    }
    result = ts.compare(models, blobs((120, 9), 0.8), scoring="g_mean", **PLAIN)
    assert (result.table().mean[0, :3] > 0.4).tolist() == [True, True, False]
    assert "weight in training: SVC, OVR." in str(result) and "have their own: own, knn." in str(result)
    assert (
        ts.compare([ts.SVC()], blobs((120, 9), 0.8), scoring="g_mean", class_weight=None, **PLAIN)
        .table()
        .mean
        == 0
    )


def test_the_amounts_of_noise():
    X, y = blobs((1000, 1000, 1000))
    X[0, 0] = np.nan
    less, more = (ts.Noise("label", level)(X, y, np.random.default_rng(0))[1] for level in (0.1, 0.3))
    assert ((less != y).sum(), (more != y).sum()) == (300, 900) and (less == more)[less != y].all()
    noisy, same = ts.Noise("feature", 0.5)(X * [1, 100], y, np.random.default_rng(0))
    assert np.nanstd(noisy / [1, 100] - X, axis=0) == pytest.approx(0.5 * np.nanstd(X, axis=0), rel=0.05)
    assert same is y and np.isnan(noisy).sum() == 1
    thin = np.where(X > 1, X, 0)
    added = ts.Noise("feature", 0.5)(sparse.csr_array(thin), y, np.random.default_rng(0))[0].toarray() - thin
    assert not added[thin == 0].any() and added[thin > 0].std() == pytest.approx(0.5 * thin.std(), rel=0.05)


def test_noise_leaves_the_test_rows_alone():
    X, y = blobs((9, 9), gap=20)
    result = ts.compare_noise([ts.SVC()], iter([(X, y), (-X, y)]), [1, 0], **PLAIN)
    assert result.table().datasets == ("0%", "100%") and result.table().mean.tolist() == [[1], [0]]
    assert ts.plots.noise_levels(result).lines[0].get_xydata().tolist() == [[0, 100], [100, 0]]


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"class_weight": {"z": 2}}, "names 'z'"),
        ({"class_weight": "equal"}, "class_weight must be"),
        ({"positive": "z"}, "names 'z'"),
        ({"sample_weight": [1, 2]}, "must have shape"),
        ({"levels": [10]}, "noise level must be"),
        ({"levels": 0.1}, "list of levels"),
    ],
)
def test_mistakes_are_named(changes, words):
    with pytest.raises(ValueError, match=words):
        ts.compare_noise([ts.SVC()], blobs((5, 5)), **changes)


@pytest.mark.parametrize("estimate", ["nested", "optimistic"])
def test_sparse_rows_and_a_precomputed_kernel_give_the_scores_of_dense_rows(estimate):
    X, y = blobs((12, 15))
    settings = {"cv": 3, "inner_cv": 2, "grids": {"SVC": {"C": [0.01, 1]}}, "standardize": False}

    def scores(kernel, rows, **more):
        result = ts.compare([ts.SVC(kernel=kernel)], (rows, y), estimate=estimate, **settings, **more)
        return result.predictions["data set 1", "SVC", estimate][0].scores

    assert scores("precomputed", X @ X.T) == pytest.approx(scores("linear", X), abs=1e-6)
    noise = ts.Noise("label", 0.2)
    assert scores("linear", sparse.csr_array(X), alter=noise) == pytest.approx(
        scores("linear", X, alter=noise), abs=1e-6
    )


def test_every_classifier_can_be_compared_with_balanced_weights():
    models = [
        kind() for kind in MODELS.values() if kind.task == "classification" and not kind.detects_novelty
    ]
    result = ts.compare(models, blobs((16, 8), gap=3), scoring="g_mean", cv=2, tune=False)
    assert result.failures == [] and result.table("roc_auc").mean.min() > 0.9


@pytest.mark.parametrize("seed", [None, np.random.RandomState(0)])
def test_every_level_of_noise_has_the_same_folds_from_a_splitter_that_shuffles(seed):
    splitter = ShuffleSplit(2, test_size=0.5, random_state=seed)
    # Noise this weak changes no label, so only other folds could change a count.
    result = ts.compare_noise([ts.SVC()], ["glass"], [0, 1e-6], cv=splitter, tune=False, progress=False)
    clean, noisy = (own.confusions["glass", "SVC", "nested"] for own in result.comparisons.values())
    np.testing.assert_array_equal(clean, noisy)
    assert splitter.random_state is seed
