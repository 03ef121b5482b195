"""The robust twin's study: its noise, its control, its surfaces and its files."""

import csv
from math import prod

import numpy as np
import pytest
from scipy import stats

import twinsphere as ts
from twinsphere.cli import main
from twinsphere.primal import linear, regulariser, squares
from twinsphere.studies import read_rows, robust_twin, score_table, select
from twinsphere.studies.claims import claims_of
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


@pytest.fixture(scope="module")
def claims():
    return claims_of("robust-twin")


def stored_accuracies(part, **wanted):
    with open(RESULTS / f"{part}.csv", encoding="utf-8") as file:
        return np.array([float(r["accuracy"]) for r in csv.DictReader(file) if wanted.items() <= r.items()])


def gaussian_accuracies():
    """By model, data set and repeat."""
    columns = [stored_accuracies("clean", kernel="rbf", model=name) for name in robust_twin.PAPERS_MODELS]
    return np.reshape(columns, (5, 17, robust_twin.REPEATS))


def clustered_interval(values, comparisons=1):
    """The mean with the textbook's cluster-robust standard error, for the 17 data sets in their order."""
    clusters = [[0, 3, 4, 5, 7], [1, 2], [9, 13, 14], [6], [8], [10], [11], [12], [15], [16]]
    sums = np.array([np.sum(values[cluster] - values.mean()) for cluster in clusters])
    error = np.sqrt(10 / 9 * np.sum(sums**2)) / 17
    return values.mean(), *stats.t.interval(1 - 0.05 / comparisons, 9, values.mean(), error)


def test_the_main_tables_intervals_follow_from_the_file(claims):
    accuracy = gaussian_accuracies()
    for name, theirs in zip(robust_twin.PAPERS_MODELS[:4], accuracy):
        lead = 100 * (accuracy[4] - theirs).mean(axis=1)
        assert claims[name].interval == pytest.approx(clustered_interval(lead), abs=1e-3)
    wins = 17 * (accuracy[4] == accuracy.max(axis=0)).mean(axis=1)
    assert claims["wins, rbf"].interval == pytest.approx(clustered_interval(wins))

    # Whole numbers of examples, so that rounding breaks no tie.
    sizes = [len(robust_twin.halves(ts.load_dataset(name), 0)[0][1]) for name in robust_twin.SETS]
    ranks = stats.rankdata(-np.rint(accuracy.sum(axis=2) * sizes), axis=0)
    each = [clustered_interval(theirs - ranks[4], comparisons=3) for theirs in ranks[:3]]
    assert claims["ranks"].interval == pytest.approx(np.min(each, axis=0))


def test_the_interval_of_the_peak_follows_from_the_file(claims):
    peaks = 100 * stored_accuracies("peak")
    expected = stats.ttest_1samp(peaks, 0).confidence_interval()
    assert claims["glass4"].interval == pytest.approx((peaks.mean(), *expected))
