"""The magnetic pole's study: its splits, its widths, its models, its files and its claims."""

import csv
from math import prod

import numpy as np
import pytest
from scipy import stats
from sklearn import svm

import twinsphere as ts
from twinsphere.evaluation.scaling import Standardizer
from twinsphere.studies import Runner, magnetic_pole, read_rows, score_table
from twinsphere.studies.claims import claims_of
from twinsphere.studies.results import STORED

RESULTS = STORED / "magnetic-pole"


@pytest.fixture
def heart():
    data = magnetic_pole.one_against_rest("heart")
    return Standardizer().fit_transform(data.X), data.y


@pytest.mark.parametrize(
    ("name", "normal", "others"), [("glass", 76, 138), ("monks-1", 216, 216), ("spectf", 212, 55)]
)
def test_the_largest_class_is_attracted(name, normal, others):
    y = magnetic_pole.one_against_rest(name).y
    assert ((y == 1).sum(), (y == -1).sum()) == (normal, others)


def test_the_attracted_iris_is_versicolor():
    attracted = magnetic_pole.one_against_rest("iris").y == 1
    assert set(ts.load_dataset("iris").y[attracted]) == {"Iris-versicolor"}


@pytest.mark.parametrize(("name", "normal", "anomalies"), [("pima", 350, 18), ("iris", 35, 5)])
def test_few_anomalies_train_and_all_other_rows_test(name, normal, anomalies):
    data = magnetic_pole.one_against_rest(name)
    [(train, test)] = magnetic_pole.few_anomalies(data, 0)
    assert ((data.y[train] == 1).sum(), (data.y[train] == -1).sum()) == (normal, anomalies)
    assert sorted([*train, *test]) == list(range(len(data.y)))
    assert list(train) != list(magnetic_pole.few_anomalies(data, 1)[0][0])


def test_the_widths_are_the_papers():
    grid = magnetic_pole.with_widths(np.array([[3.0, 4.0], [0.0, 11.0]]), None, {}, quick=False)
    np.testing.assert_allclose(np.sort(2 * np.square(grid["sigma"])), [1, 2, 4, 8, 16, 32, 64])


def test_the_one_class_svm_sees_only_normal_rows(heart):
    X, y = heart
    train, test = np.arange(150), np.arange(150, 270)
    expected = svm.OneClassSVM(nu=0.3, gamma=1 / 18, tol=1e-9).fit(X[train][y[train] == 1]).predict(X[test])
    model = magnetic_pole.one_class_models()["OCSVM"].model.set_params(sigma=3)
    search = ts.GridSearch(model, {"nu": [0.3]}, [(train, test)], "accuracy", standardize=False).fit(X, y)
    assert search.best_score_ == pytest.approx(np.mean(expected == y[test]))


@pytest.mark.parametrize("part", ["two-class", "one-class"])
def test_the_quick_form_has_the_models_of_the_complete_results(part):
    stored = read_rows(RESULTS / f"{part}.csv")
    quick = magnetic_pole.PARTS[part].compute(Runner(quick=True))
    table = score_table(stored, "g_mean")
    assert table.datasets == magnetic_pole.SETS and table.complete.all()
    assert table.by_repeat.shape[2] == magnetic_pole.REPEATS
    assert score_table(quick, "g_mean").models == table.models


def test_every_model_has_equal_effort(heart):
    searches = [*magnetic_pole.two_class_models().values(), *magnetic_pole.one_class_models().values()]
    assert {prod(map(len, search.grid(*heart).values())) for search in searches} == {7 * 36}


def test_the_quick_banana_counts_the_support_vectors_of_every_model():
    part = magnetic_pole.PARTS["banana"]
    rows = part.compute(Runner(quick=True))
    assert [row["model"] for row in rows] == ["MPMMFC", "C-SVM", "nu-SVM", "midway k=3"]
    assert f"MPMMFC {rows[0]['n_support']:.0f}," in part.show(rows)


@pytest.fixture(scope="module")
def claims():
    return claims_of("magnetic-pole")


def by_repeat(part, dataset, model, column="g_mean"):
    with open(RESULTS / f"{part}.csv", encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file) if (row["dataset"], row["model"]) == (dataset, model)]
    rows.sort(key=lambda row: int(row["repeat"]))
    return np.array([float(row[column]) for row in rows]) * (100 if column == "g_mean" else 1)


def scipy_interval(first, second, n_comparisons, one_example=0):
    low, high = stats.ttest_rel(first, second).confidence_interval(1 - 0.05 / n_comparisons)
    mean = np.mean(first - second)
    return [mean, min(low, mean - one_example), max(high, mean + one_example)]


def test_the_support_vectors_interval_is_scipys(claims):
    pole, *baselines = (by_repeat("banana", "banana", m, "n_support") for m in ("MPMMFC", "C-SVM", "nu-SVM"))
    expected = np.min([scipy_interval(baseline, pole, 2) for baseline in baselines], axis=0)
    np.testing.assert_allclose(claims["support vectors"].interval, expected)


def test_the_novelty_interval_is_scipys_for_the_means_over_the_data_sets(claims):
    pole, *baselines = (
        np.mean([by_repeat("one-class", name, model) for name in magnetic_pole.SETS], axis=0)
        for model in ("MPMMFC", "SSLM", "OCSVM")
    )
    expected = np.min([scipy_interval(pole, baseline, 2) for baseline in baselines], axis=0)
    np.testing.assert_allclose(claims["novelty"].interval, expected)


@pytest.mark.parametrize(
    ("claim", "names"),
    [
        ("seven sets", ["breast", "liver", "glass", "balance-scale", "monks-1", "spectf", "heart"]),
        ("about equal", ["iris", "pima"]),
    ],
)
def test_each_data_set_must_lead_both_baselines_in_one_of_the_tables(claims, claim, names):
    def lead(part, name, baselines):
        pole = by_repeat(part, name, "MPMMFC")
        # Only 15 normal flowers test. Nowhere else does the worth of one example decide an end.
        one_example = 100 / (2 * 15) if (part, name) == ("one-class", "iris") else 0
        scores = [by_repeat(part, name, baseline) for baseline in baselines]
        return np.min([scipy_interval(pole, other, 4 * len(names), one_example) for other in scores], axis=0)

    better = [
        np.maximum(lead("two-class", name, ["C-SVM", "nu-SVM"]), lead("one-class", name, ["SSLM", "OCSVM"]))
        for name in names
    ]
    np.testing.assert_allclose(claims[claim].interval, np.min(better, axis=0))
