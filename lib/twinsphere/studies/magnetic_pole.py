"""The experiments of the magnetic-pole classifier's paper (chapter 22).

Five inner folds tune every model for g-mean, and rows that took no part in that test it.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from twinsphere import MPMMFC, SSLM, SVC, GridSearch, NuSVC, OneClassSVM
from twinsphere.arrays import Labels, Matrix
from twinsphere.data import Dataset, load_dataset
from twinsphere.evaluation.search.parts import Grid
from twinsphere.evaluation.sources import Folds
from twinsphere.studies import Part, Row, Runner, score_table, show_scores
from twinsphere.studies.robust_twin import halves

SETS = (
    *("breast", "liver", "glass", "balance-scale", "monks-1", "spectf", "heart"),
    *("iris", "pima", "blood", "seeds"),
)
QUICK_SETS = ("heart", "iris")
REPEATS = 10
INNER_FOLDS = 5
BANANA_ROWS = 400

# For equal effort every model has 36 settings for each width, as SSLM has in the paper. POLE_GRID is 36 of
# the paper's 864. Only ν·ν₁ and ν·ν₂ matter, so one value of ν₁ covers most of the range. The other grids
# keep the paper's ranges, with more steps.
N_SETTINGS = 36
POLE_GRID: Grid = {
    "n_neighbors": [3, 0],
    "nu1": [0.01],
    "nu2": [0.01, 0.001, 0.1],
    "nu": [1, 3, 8, 15, 30, 50],
}
MIDWAY_GRID: Grid = POLE_GRID | {"nu": [1, 3, 5, 8, 10, 15, 20, 25, 30, 40, 50, 60]}
C_GRID: Grid = {"C": np.geomspace(0.01, 10, N_SETTINGS).tolist()}
NU_GRID: Grid = {"nu": np.geomspace(0.01, 0.9, N_SETTINGS).tolist()}
ONE_CLASS_GRID: Grid = {"nu": np.geomspace(0.001, 1, N_SETTINGS).tolist()}
SSLM_GRID: Grid = {"nu1": [0.01, 0.001], "nu2": [0.01, 0.001], "nu": [5, *range(10, 90, 10)]}
# Our control reaches a larger C than the paper's C-SVM.
CONTROL_GRID: Grid = {"C": np.geomspace(1 / 8, 256, N_SETTINGS).tolist()}


def with_widths(X: Matrix, y: Labels, grid: Grid, quick: bool) -> Grid:
    """The grid with the paper's widths, in which 2σ² is a multiple of the rows' mean norm."""
    mean_norm = np.linalg.norm(X, axis=1).mean()
    widths = [float(np.sqrt(mean_norm * factor / 2)) for factor in (1, 2, 1 / 2, 4, 1 / 4, 8, 1 / 8)]
    if quick:
        return {"sigma": widths[1:2]} | {name: values[::3] for name, values in grid.items()}
    return {"sigma": widths} | grid


def _search(model: Any, grid: Grid, quick: bool) -> GridSearch:
    return GridSearch(model, partial(with_widths, grid=grid, quick=quick))


def two_class_models(quick: bool = False) -> dict[str, Any]:
    """The paper's three classifiers, our boundary with and without memberships, and a control."""
    return {
        "MPMMFC": _search(MPMMFC(boundary=0.0), POLE_GRID, quick),
        "C-SVM": _search(SVC(), C_GRID, quick),
        "nu-SVM": _search(NuSVC(), NU_GRID, quick),
        "midway k=3": _search(MPMMFC(boundary=0.5), MIDWAY_GRID | {"n_neighbors": [3]}, quick),
        "midway k=0": _search(MPMMFC(boundary=0.5), MIDWAY_GRID | {"n_neighbors": [0]}, quick),
        "balanced SVC": _search(SVC(class_weight="balanced"), CONTROL_GRID, quick),
    }


def one_class_models(quick: bool = False) -> dict[str, Any]:
    """The paper's three detectors, and an ordinary classifier."""
    return {
        "MPMMFC": _search(MPMMFC(novelty=True), POLE_GRID, quick),
        "SSLM": _search(SSLM(), SSLM_GRID, quick),
        "OCSVM": _search(OneClassSVM(), ONE_CLASS_GRID, quick),
        "balanced SVC": _search(SVC(class_weight="balanced"), CONTROL_GRID, quick),
    }


def one_against_rest(name: str) -> Dataset:
    """A bundled set with its largest class as +1, the attracted class, and all the others as −1.

    Among equals the second is taken, which on iris avoids the trivial setosa. Repeated rows of monks go.
    """
    data = load_dataset(name).without_repeats()
    classes, counts = np.unique(data.y, return_counts=True)
    normal = classes[counts == counts.max()][:2][-1]
    return replace(data, y=np.where(data.y == normal, 1, -1), n_train=None)


def few_anomalies(data: Dataset, repeat: int) -> Folds:
    """70% of the normal rows train, with anomalies to make up 5%, or else one for each inner fold."""
    rng = np.random.default_rng(repeat)
    normal, anomalous = (rng.permutation(np.flatnonzero(data.y == label)) for label in (1, -1))
    n_normal = round(0.7 * len(normal))
    train = np.concatenate([normal[:n_normal], anomalous[: max(round(n_normal / 19), INNER_FOLDS)]])
    return [(np.sort(train), np.setdiff1d(np.arange(len(data.y)), train))]


def banana_split(data: Dataset, repeat: int) -> Folds:
    """A few hundred rows train, so that they can be drawn, and the thousands of others test."""
    train, test = np.split(np.random.default_rng(repeat).permutation(len(data.y)), [BANANA_ROWS])
    return [(np.sort(train), np.sort(test))]


def scores(runner: Runner, models: dict[str, Any], sets: Sequence[str], cv: Any, repeats: int) -> list[Row]:
    """Tune and test the models on these splits of these sets."""
    data = [one_against_rest(name) for name in sets]
    settings = {"cv": cv, "repeats": repeats, "inner_cv": INNER_FOLDS}
    return runner.scores(models, data, scoring="g_mean", **settings)


def _banana(runner: Runner) -> list[Row]:
    models = two_class_models(runner.quick)
    chosen = {name: models[name] for name in ("MPMMFC", "C-SVM", "nu-SVM", "midway k=3")}
    return scores(runner, chosen, ["banana"], banana_split, 1 if runner.quick else REPEATS)


def _show_banana(rows: list[Row]) -> str:
    support = score_table(rows, "n_support")
    counts = ", ".join(f"{name} {count:.0f}" for name, count in zip(support.models, support.mean[0]))
    return f"{show_scores(rows, ['g_mean'])}\n\nSupport vectors among {BANANA_ROWS} rows: {counts}"


def _two_class(runner: Runner) -> list[Row]:
    sets, repeats = (QUICK_SETS, 1) if runner.quick else (SETS, REPEATS)
    return scores(runner, two_class_models(runner.quick), sets, halves, repeats)


def _one_class(runner: Runner) -> list[Row]:
    sets, repeats = (QUICK_SETS, 1) if runner.quick else (SETS, REPEATS)
    return scores(runner, one_class_models(runner.quick), sets, few_anomalies, repeats)


PARTS = {
    "banana": Part(_banana, _show_banana),
    "two-class": Part(_two_class, partial(show_scores, measures=["g_mean"])),
    "one-class": Part(_one_class, partial(show_scores, measures=["g_mean"])),
}
