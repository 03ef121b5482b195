"""The study of trees and spheres."""

from math import prod

import numpy as np
import pytest
from scipy import stats

import twinsphere as ts
from twinsphere.kernels import gaussian
from twinsphere.studies import Runner, select, stored_rows
from twinsphere.studies import tree as study
from twinsphere.studies.claims import claims_of


@pytest.mark.parametrize("scheme", study.SCHEMES.values())
def test_the_count_of_kernel_values_is_what_a_prediction_computes(scheme):
    computed = []

    def counting(X, Z):
        if not np.array_equal(X, Z):  # a kernel given as a function is also asked for its diagonal
            computed.append(len(X) * len(Z))
        return gaussian(X, Z, 2.0)

    data = ts.load_dataset("glass")
    X = ts.Standardizer().fit_transform(data.X)
    model = scheme(ts.SVC(kernel=counting)).fit(X[::2], data.y[::2])
    expected = study.kernel_values(model, X[1::2])
    computed.clear()
    model.predict(X[1::2])
    assert sum(computed) / len(X[1::2]) == pytest.approx(expected)


def test_large_sets_are_used_whole_and_split_anew_in_each_repeat():
    data = ts.load_dataset("satimage")
    ((train, test),), ((_, other),) = study.splits(data, 0), study.splits(data, 1)
    assert sorted([*train, *test]) == list(range(6435))
    assert abs(len(test) - 6435 / 4) < 1
    assert len(np.intersect1d(test, other)) < len(test) / 2


@pytest.mark.filterwarnings("error")
def test_the_enclosing_spheres_by_smo_are_near_the_exact_ones_and_do_not_warn():
    data = ts.load_dataset("glass")
    X = ts.Standardizer().fit_transform(data.X)
    models = study.chosen_models("glass", X)
    exact, by_smo = (models[name].fit(X, data.y) for name in ("HSMC", "HSMC by SMO"))
    assert 1e-5 < by_smo.duality_gap_ < 0.01
    np.testing.assert_allclose(by_smo.decision_function(X), exact.decision_function(X), atol=2e-3)


def test_every_model_has_equal_effort():
    searches = study.SEARCHES | study.SPHERE_SEARCHES
    assert {prod(map(len, search.grid(np.eye(3), None).values())) for search in searches.values()} == {12}


def test_every_part_runs_and_times_are_never_cached(monkeypatch, tmp_path):
    monkeypatch.setattr(study, "_datasets", lambda runner, full: ["iris"])
    monkeypatch.setattr(study, "REPEATS", 2)
    monkeypatch.setattr(study, "CHOSEN", {"iris": (1.0, 8.0)})
    monkeypatch.setattr(study, "splits", lambda data, repeat: list(ts.stratified_folds(data.y, 2))[:1])
    assert all(row["fit_seconds"] > 0 for row in study.times(Runner(cache=tmp_path)))
    assert not list(tmp_path.iterdir())
    for part in study.PARTS.values():
        assert "iris" in part.show(part.compute(Runner(quick=True, cache=tmp_path)))


def stored(part, column, model):
    """By data set and repeat."""
    rows = stored_rows("tree", part)
    return np.array([[r[column] for r in select(rows, dataset=name, model=model)] for name in study.DATASETS])


def test_the_trees_accuracy_is_paired_by_repeat_and_corrected_for_two_baselines():
    tree, ovo = (100 * stored("schemes", "accuracy", model).mean(axis=0) for model in ("tree", "OVO"))
    expected = stats.ttest_rel(tree, ovo).confidence_interval(0.975)
    assert claims_of("tree")["tree accuracy"].interval[1:] == pytest.approx(tuple(expected))


def test_the_spheres_speed_is_paired_by_data_set_with_the_same_solver():
    logs = [
        np.log(stored("times", "fit_seconds", f"{kind} by SMO")).mean(axis=1) for kind in ("HSMC", "LSHS")
    ]
    expected = np.exp(stats.ttest_rel(*logs).confidence_interval())
    assert claims_of("tree")["sphere speed"].interval[1:] == pytest.approx(tuple(expected))
