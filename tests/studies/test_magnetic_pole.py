"""The magnetic pole's study: its splits, its widths, its wrapped models and its files."""

from math import prod

import numpy as np
import pytest
from sklearn import svm

import twinsphere as ts
from twinsphere.evaluation.scaling import Standardizer
from twinsphere.studies import Runner, magnetic_pole, read_rows, score_table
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
