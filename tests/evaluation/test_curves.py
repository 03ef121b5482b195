"""The measures for imbalanced classes and from scores, against scikit-learn."""

import matplotlib.pyplot as plt
import numpy as np
import pytest
from sklearn import metrics as reference
from sklearn.neighbors import KNeighborsClassifier

import twinsphere as ts


def rows(seed, n_classes):
    """Labels, predictions, scores with many ties, and on odd seeds weights, some of them zero."""
    rng, names = np.random.default_rng(seed), np.array(list("abcd"))[:n_classes]
    codes = np.append(np.arange(n_classes), rng.choice(n_classes, 40, p=rng.dirichlet([3] * n_classes)))
    scores = (rng.normal(size=(len(codes), n_classes)) + np.eye(n_classes)[codes]).round(seed % 3)
    weights = rng.random(len(codes)) * ((rng.random(len(codes)) > 0.2) | (np.arange(len(codes)) < n_classes))
    return names[codes], names[scores.argmax(axis=1)], scores, weights if seed % 2 else None


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("n_classes", [2, 4])
def test_measures_of_labels(seed, n_classes):
    y, predicted, _, w = rows(seed, n_classes)
    names, sizes = np.unique(y, return_counts=True)
    rare, weighted = names[sizes == sizes.min()][-1], {"sample_weight": w}
    recalls = [reference.recall_score(y == c, predicted == c, **weighted) for c in names]
    others = [reference.recall_score(y != c, predicted != c, **weighted) for c in names]
    expected = {
        ts.accuracy: reference.accuracy_score(y, predicted, **weighted),
        ts.f1: reference.f1_score(y, predicted, average="macro", **weighted),
        ts.balanced_accuracy: reference.balanced_accuracy_score(y, predicted, **weighted),
        ts.mcc: reference.matthews_corrcoef(y, predicted, **weighted),
        ts.minority_f1: reference.f1_score(y == rare, predicted == rare, **weighted),
        ts.sensitivity: recalls[1] if n_classes == 2 else np.mean(recalls),
        ts.specificity: others[1] if n_classes == 2 else np.mean(others),
    }
    for measure, value in expected.items():
        assert measure(y, predicted, w) == pytest.approx(value), measure
    assert ts.specificity(y, predicted, w, positive="a") == pytest.approx(others[0])
    assert ts.mcc(y, ["a"] * len(y), w) == 0


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(("positive", "sign"), [(None, 1), ("a", -1)])
def test_two_classes_from_scores(seed, positive, sign):
    y, _, scores, w = rows(seed, 2)
    theirs = {"y_true": y == (positive or "b"), "y_score": sign * scores[:, 1], "sample_weight": w}
    for ours, expected in [
        (ts.roc_auc, [reference.roc_auc_score(**theirs)]),
        (ts.average_precision, [reference.average_precision_score(**theirs)]),
        (ts.roc_curve, reference.roc_curve(**theirs, drop_intermediate=False)),
        (ts.precision_recall_curve, reference.precision_recall_curve(**theirs)),
    ]:
        found = ours(y, scores[:, 1], w, positive=positive)
        np.testing.assert_allclose(np.hstack(found if len(expected) > 1 else [found]), np.hstack(expected))


@pytest.mark.parametrize("seed", range(6))
def test_many_classes_from_scores(seed):
    y, _, scores, w = rows(seed, 4)
    p = np.exp(scores) / np.exp(scores).sum(axis=1, keepdims=True)
    assert ts.roc_auc(y, p, w) == pytest.approx(
        reference.roc_auc_score(y, p, multi_class="ovr", sample_weight=w)
    )
    expected = reference.average_precision_score(y, scores, sample_weight=w)
    assert ts.average_precision(y, scores, w) == pytest.approx(expected)
    y, scores = y[y != "b"], scores[y != "b"]
    expected = reference.roc_auc_score(y[:, None] == np.array(list("acd")), scores[:, [0, 2, 3]])
    assert ts.roc_auc(y, scores, labels=list("abcd")) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("y", "scores", "options", "cause"),
    [
        ([1, 1], [0, 1], {}, "only one class"),
        ([0, 1], [0, np.nan], {}, "NaN"),
        ([0, 1], ["a", "b"], {}, "must hold numbers"),
        ([0, 1, 2], [0, 1, 2], {}, "each of the 3 classes"),
        ([0, 1], [0, 1], {"positive": 2}, "positive must be one of"),
        ([0, 1], [0, 1], {"labels": [0, 2]}, "labels must name"),
        ([0, 1, 2], np.eye(3), {}, "needs positive="),
    ],
)
def test_errors_name_the_cause(y, scores, options, cause):
    with pytest.raises(ValueError, match=cause):
        ts.roc_curve(y, scores, **options)


NAMES = ["roc_auc", "average_precision", "balanced_accuracy", "mcc", "specificity", "minority_f1"]


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("n_classes", [2, 4])
def test_a_search_by_name_equals_separate_fits(name, n_classes):
    y, _, X, w = rows(5, n_classes)
    # With four classes, the test rows lack one.
    test = np.flatnonzero((np.arange(len(y)) > 25) & (y != "c"))
    train, w = np.setdiff1d(np.arange(len(y)), test), w + 0.1
    search = ts.GridSearch(ts.LSTSVM(), {"C": [0.1, 10]}, [(train, test)], name, standardize=False)
    for C, found in zip([0.1, 10], search.fit(X, y, sample_weight=w).scores_):
        model = ts.LSTSVM(C=C).fit(X[train], y[train], w[train])
        if name in NAMES[:2]:
            expected = getattr(ts, name)(
                y[test], model.decision_function(X[test]), w[test], labels=model.classes_
            )
        elif name == "minority_f1":  # of the smallest class among all the rows
            rare = min(model.classes_[::-1], key=y.tolist().count)
            expected = reference.f1_score(
                y[test] == rare, model.predict(X[test]) == rare, sample_weight=w[test]
            )
        else:
            expected = getattr(ts, name)(y[test], model.predict(X[test]), w[test])
        assert found == pytest.approx(expected)


def test_a_search_takes_probabilities_where_there_are_no_scores():
    y, _, X, _ = rows(2, 2)
    search = ts.GridSearch(KNeighborsClassifier(), {"n_neighbors": [3]}, 2, "roc_auc").fit(X, y)
    assert search.score(X, y) == pytest.approx(reference.roc_auc_score(y, search.predict_proba(X)[:, 1]))


def test_the_plots_draw_the_curves():
    y, _, scores, _ = rows(2, 2)
    ax = ts.plots.roc(y, scores[:, 1], ts.plots.roc(y, scores[:, 0]), name="SVM")
    assert [line.get_gid() for line in ax.lines] == ["curve", "chance", "curve"]
    false, true = ax.lines[2].get_data()
    assert np.trapezoid(true, false) == pytest.approx(area := reference.roc_auc_score(y, scores[:, 1]))
    assert ax.lines[2].get_label() == f"SVM (AUC = {area:.3f})"
    assert "positive class: b" in ax.get_xlabel()
    y, _, scores, _ = rows(2, 4)
    recall, precision = ts.plots.precision_recall(y, scores).lines[3].get_data()
    expected = reference.average_precision_score(y == "d", scores[:, 3])
    assert -np.diff(recall) @ precision[:-1] == pytest.approx(expected)
    plt.close("all")
