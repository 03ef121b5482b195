"""The comparison of all the classifiers: its models, its data sets, and its rows against scikit-learn."""

from math import prod

import numpy as np
import pytest
from sklearn import svm
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import twinsphere as ts
from twinsphere.cli.catalogue import MODELS
from twinsphere.cli.compare import DEFAULT_MODELS
from twinsphere.studies import Runner, field, score_table, stored_rows


def test_every_classifier_takes_part_with_equal_effort():
    classifiers = {kind.__name__ for kind in MODELS.values() if kind.task == "classification"}
    assert set(field.SETTINGS) == classifiers - {"SSLM"} | {"TreeSVM"}  # SSLM is a novelty detector
    for models, points in (field.SETTINGS, 36), (field.MORE_SETTINGS, 108):
        grids = [field.grid_of(name, settings, np.eye(3), None) for name, settings in models.items()]
        assert {prod(map(len, grid.values())) for grid in grids} == {points}


def test_a_sample_keeps_every_class_and_no_row_twice():
    for name in ("monks-1", "ecoli4", "car"):
        data = field.sample_of(name)
        assert len(data.y) <= field.MOST_ROWS and set(data.y) == set(ts.load_dataset(name).y)
        assert len(np.unique(data.X, axis=0)) == len(data.y)


def test_a_row_agrees_with_scikit_learn():
    data, right, areas = field.sample_of("sonar"), 0, []
    for train, test in ts.stratified_folds(data.y, 4):
        model = make_pipeline(StandardScaler(), svm.SVC(tol=1e-9)).fit(data.X[train], data.y[train])
        right += np.sum(model.predict(data.X[test]) == data.y[test])
        areas.append(roc_auc_score(data.y[test], model.decision_function(data.X[test])))
    (row,) = field.scores(Runner(), {"SVC": {}}, data, tune=False)
    assert (row["accuracy"], row["roc_auc"]) == pytest.approx((right / len(data.y), np.mean(areas)))


@pytest.mark.parametrize("part", field.PARTS)
def test_the_stored_results_are_complete_and_print(part):
    rows = stored_rows("field", part)
    table = score_table(rows)
    assert table.datasets == field.SETS and len(field.SETS) == 41 and table.complete.all()
    assert set(table.models) in (set(field.SETTINGS), set(field.THREE))
    assert "LSTSVM" in field.PARTS[part].show(rows)


def test_the_quick_form_has_the_stored_columns():
    rows = field.PARTS["optimistic"].compute(Runner(quick=True))
    assert [*rows[0], "version"] == list(stored_rows("field", "optimistic")[0]) and len(rows) == 2 * 3


def test_the_command_line_compares_the_svm_with_the_four_best_plane_models():
    table = score_table(stored_rows("field", "tuned"))
    ranked = [table.models[i] for i in np.argsort(table.mean_ranks)]
    planes = [name.lower() for name in ranked if ".planes." in getattr(ts, name).__module__]
    assert set(DEFAULT_MODELS.split(",")) == {"svc", *planes[:4]}
