"""The robust twin's study: its noise, its control, its surfaces and its files."""

from math import prod

import numpy as np
import pytest

import twinsphere as ts
from twinsphere.cli import main
from twinsphere.primal import linear, regulariser, squares
from twinsphere.studies import read_rows, robust_twin, score_table, select
from twinsphere.studies.results import STORED

RESULTS = STORED / "robust-twin"


@pytest.mark.parametrize("level", robust_twin.LEVELS)
def test_label_noise_flips_exactly_its_share(level):
    X, y = np.zeros((200, 2)), np.repeat(["rare", "common"], [20, 180])
    same, noisy = robust_twin.label_noise(X, y, np.random.default_rng(0), level)
    assert np.count_nonzero(noisy != y) == round(200 * level)
    assert set(noisy) == set(y) and not same.any()


@pytest.mark.parametrize("level", robust_twin.LEVELS)
def test_feature_noise_replaces_its_share_within_each_columns_range(level):
    rng = np.random.default_rng(0)
    X, y = rng.random((100, 2)) + np.array([0, 50]), np.arange(100) % 2
    X[0, 0] = np.nan
    noisy, same = robust_twin.feature_noise(X, y, rng, level)
    assert np.count_nonzero(~np.isclose(noisy, X, rtol=0, atol=0, equal_nan=True)) == round(200 * level)
    assert (np.floor(noisy[1:]) == [0, 50]).all() and (same == y).all()


def test_the_control_is_the_robust_twin_without_its_weights():
    class Unweighted(ts.RFLSTPMSVM):
        def plane(self, near, far):
            return regulariser() - self.nu * linear(far) + self.C * (squares(near) + squares(far, target=1))

    data, searches = ts.load_dataset("haberman"), robust_twin.models("linear")
    ridges = [1 / C for C in robust_twin.PENALTIES]
    assert all(np.isclose(searches["unweighted"].grid["ridge"], ridge, atol=0).any() for ridge in ridges)
    control = searches["unweighted"].set_params(grid={"ridge": ridges}).fit(data.X, data.y)
    stripped = ts.GridSearch(Unweighted(kernel="linear"), searches["RFLSTPMSVM"].grid).fit(data.X, data.y)
    assert np.ptp(control.scores_) > 0
    np.testing.assert_allclose(stripped.scores_, np.tile(control.scores_[:, None], 11))


@pytest.mark.parametrize(("kernel", "widths"), [("linear", 1), ("rbf", 11)])
def test_every_model_has_equal_effort(kernel, widths):
    grids = [search.grid for search in robust_twin.models(kernel).values()]
    assert {prod(map(len, grid.values())) for grid in grids} == {121 * widths}


def test_a_point_of_a_surface_is_the_mean_of_separate_fits():
    data, accuracies = ts.load_dataset("glass4"), []
    for repeat in range(robust_twin.REPEATS):
        [(train, test)] = robust_twin.halves(data, repeat)
        X = (data.X - data.X[train].mean(axis=0)) / data.X[train].std(axis=0)
        model = ts.RFLSTPMSVM(C=100, sigma=2).fit(X[train], data.y[train])
        accuracies.append(model.score(X[test], data.y[test]))
    [point] = select(robust_twin.surface("glass4", "sigma"), C=100, value=2)
    assert point["accuracy"] == pytest.approx(np.mean(accuracies))


def test_the_quick_form_prints_and_writes_every_part(tmp_path, capsys):
    assert main(["reproduce", "robust-twin", "--quick", "--jobs", "1", "--out", str(tmp_path)]) == 0
    assert "Mean ranks on 2 data sets" in capsys.readouterr().out
    for part in robust_twin.PARTS:
        rows = read_rows(tmp_path / "robust-twin-quick" / f"{part}.csv")
        assert list(rows[0]) == list(read_rows(RESULTS / f"{part}.csv")[0])


@pytest.mark.parametrize("kernel", robust_twin.KERNELS)
def test_the_committed_results_are_complete(kernel):
    clean, noisy = read_rows(RESULTS / "clean.csv"), read_rows(RESULTS / "noise.csv")
    table = score_table(clean, kernel=kernel)
    assert table.by_repeat.shape == (17, 7, robust_twin.REPEATS) and table.complete.all()
    for noise in robust_twin.NOISES:
        for level in robust_twin.LEVELS:
            table = score_table(noisy, kernel=kernel, noise=noise, level=level)
            assert table.datasets == robust_twin.NOISE_SETS and table.complete.all()
            assert table.by_repeat.shape[1:] == (7, robust_twin.NOISE_REPEATS)
