"""The study of HA-MBSVM follows its paper's protocol, and its intervals agree with SciPy's."""

import csv
from math import prod

import numpy as np
from scipy import stats

from twinsphere import load_dataset
from twinsphere.studies import Runner, select
from twinsphere.studies import ha_mbsvm as study
from twinsphere.studies.claims import claims_of
from twinsphere.studies.ha_mbsvm import EXACT, FLIES
from twinsphere.studies.results import STORED


def size(grid):
    return prod(map(len, grid.values()))


def test_the_grids_are_the_papers():
    assert size(study.RIVALS_GRID) == 225
    assert size(study.FULL_GRID) * len(study.GENERATIONS) == 25_515
    whole = study.FULL_GRID | {"generations": study.GENERATIONS}
    assert all(set(values) <= set(whole[name]) for name, values in study.EQUAL_GRID.items())
    assert all(value in whole[name] for name, value in study.EQUAL_GRID_FIXED.items())


def test_the_variants_start_from_the_best_points():
    best = [
        {"dataset": "iris", "model": "MBSVM", "params": {"sigma": 3.0, "C": 5.0}},
        {"dataset": "iris", "model": FLIES, "params": {"sigma": 7.0, "threshold": 0.4, "margin": 64.0}},
    ]
    found = study.variants(best, "iris")
    first, second, fourth = (found[name].model for name in ("I", "II", "IV"))
    assert (first.sigma, first.C, first.rule, max(found["I"].grid["threshold"])) == (3, 5, "farthest", 0.8)
    assert (second.sigma, second.C, second.solver) == (3, 5, "assrfoa")
    assert (fourth.sigma, fourth.threshold, fourth.margin, fourth.solver) == (7, 0.4, 1, "assrfoa")
    for variant, control in study.CONTROLS.items():
        assert size(found[variant].grid) == size(found[control].grid)


def test_every_model_but_the_papers_whole_grid_has_equal_effort():
    searches = [search for name, search in study.SEARCHES.items() if name != study.WHOLE_GRID]
    assert {size(search.grid) for search in [*searches, *study.UNSCALED_SEARCHES.values()]} == {225}


def test_every_part_runs_and_prints(monkeypatch):
    monkeypatch.setattr(study, "GENERATIONS", [2, 3])
    monkeypatch.setattr(study, "WIDTHS", [2.0])
    monkeypatch.setattr(study, "NEARBY", [1.0, 2.0])
    monkeypatch.setattr(study, "RIVALS_GRID", {"sigma": [2.0], "C": [1.0]})
    monkeypatch.setattr(study.SEARCHES[FLIES].model, "solver", "exact")
    for search in [*study.SEARCHES.values(), study.UNSCALED_SEARCHES[EXACT]]:
        monkeypatch.setattr(search, "grid", {key: values[-2:-1] for key, values in search.grid.items()})
    runner = Runner(quick=True)
    rows = {name: part.compute(runner) for name, part in study.PARTS.items()}
    assert all("iris" in part.show(rows[name]) for name, part in study.PARTS.items())
    assert len(rows["ablation"]) == 10
    assert len(rows["sensitivity"]) == 2 * (5 + 1)
    # At the best point's own threshold, each curve passes through the best score.
    monkeypatch.setitem(study.NEW_FOLDS, "random_state", 0)
    best = select(rows["best"], model=FLIES) + select(rows["unscaled"], model=EXACT)
    again = select(study.sensitivity(runner), parameter="threshold", value=0.8)
    assert [row["accuracy"] for row in again] == [row["accuracy"] for row in best]


def stored(part, column="accuracy", **wanted):
    """One value for each repeat, read without the library's tables."""
    with open(STORED / "ha-mbsvm" / f"{part}.csv", encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if wanted.items() <= row.items()]
    return np.array([float(row[column]) for row in sorted(rows, key=lambda row: int(row["repeat"]))])


def lead(first, second, comparisons, dataset):
    """The estimate and the ends in points, from SciPy's paired test, and at least one example wide."""
    mean = np.mean(first - second)
    _, high = stats.ttest_rel(first, second).confidence_interval(1 - 0.05 / comparisons)
    reach = np.fmax(high - mean, 1 / len(load_dataset(dataset).y))
    return 100 * np.array([mean, mean - reach, mean + reach])


def test_the_lead_over_mbsvm_is_the_weakest_data_set_under_the_better_scaling():
    def over_mbsvm(part, model, dataset):
        pair = (stored(part, dataset=dataset, model=m, estimate="optimistic") for m in (model, "MBSVM"))
        return lead(*pair, 2 * 6, dataset)

    readings = [("scores", FLIES), ("unscaled", EXACT)]
    found = [[over_mbsvm(*reading, name) for name in study.DATASETS] for reading in readings]
    expected = np.min(found, axis=1).max(axis=0)
    np.testing.assert_allclose(claims_of("ha-mbsvm")["above MBSVM"].interval, expected)


def test_the_nearest_plane_rule_is_judged_in_the_stated_direction_on_each_data_set():
    orders = dict.fromkeys(["iris", "tae"], ("III", "MBSVM"))
    orders |= dict.fromkeys(["zoo", "dermatology"], ("MBSVM", "III"))
    found = [
        lead(*(stored("ablation", dataset=name, model=model) for model in order), 4, name)
        for name, order in orders.items()
    ]
    np.testing.assert_allclose(claims_of("ha-mbsvm")["III"].interval, np.min(found, axis=0))
