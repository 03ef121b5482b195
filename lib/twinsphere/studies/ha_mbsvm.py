"""The experiments of HA-MBSVM's paper (chapter 20)."""

from collections.abc import Iterable
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from twinsphere import (
    HAMBSVM,
    MBSVM,
    SVC,
    GridSearch,
    OneVsRest,
    Standardizer,
    load_dataset,
    stratified_folds,
)
from twinsphere.arrays import Labels, Matrix
from twinsphere.models.base.estimator import clone
from twinsphere.studies.results import Row, score_table, select
from twinsphere.studies.running import Part, Runner, score_rows, show_means, show_scores


def powers(exponents: Iterable[float]) -> list[float]:
    """2 to each of these powers."""
    return [2.0 ** float(exponent) for exponent in exponents]


DATASETS = ["iris", "wine", "zoo", "tae", "lymph", "dermatology"]
FOUR_MEASURES = ("accuracy", "precision", "recall", "f1")
BASELINES = ("OVO SVM", "OVR SVM", "MBSVM")
EXACT, FLIES, WHOLE_GRID = "HA exact", "HA flies", "HA exact, whole grid"

# The stored results depend on these settings, so they are not left to the models' defaults.
PLANES: dict[str, Any] = {"ridge": 0.01, "norm": "coefficients", "distance": "geometric"}
birth_svm = partial(MBSVM, **PLANES)
ha_mbsvm = partial(HAMBSVM, **PLANES, margin=1.0, rule="nearest", coverage=0.9)

# The paper's grids.
RIVALS_GRID = {"sigma": powers(range(-10, 5)), "C": powers(range(-2, 13))}
SPHERES_GRID = {"sphere_sigma": powers([-2, 4, 10]), "sphere_C": powers([-2, 4, 10])}
THRESHOLDS = [0.2, 0.4, 0.6, 0.8, 1.0]
WIDTHS = powers(np.linspace(-3, 7, 9))
GENERATIONS = [90, 150, 210]
FULL_GRID = {
    "sigma": WIDTHS,
    **SPHERES_GRID,
    "threshold": THRESHOLDS,
    "C": powers([3, 9, 15]),
    "margin": powers(range(7)),
}
# For equal effort HA-MBSVM gets 225 of its points, as many as each baseline has. The margin acts much
# as C does, so only one of the two varies.
EQUAL_GRID = {
    "sigma": WIDTHS[1:6],
    "sphere_sigma": SPHERES_GRID["sphere_sigma"],
    "threshold": THRESHOLDS,
    "margin": [1.0, 8.0, 64.0],
}
EQUAL_GRID_FIXED: dict[str, Any] = {"sphere_C": 0.25, "C": 8.0, "generations": 90}

SEARCHES = {
    "OVO SVM": GridSearch(SVC(), RIVALS_GRID),
    "OVR SVM": GridSearch(OneVsRest(SVC()), {f"model__{name}": v for name, v in RIVALS_GRID.items()}),
    "MBSVM": GridSearch(birth_svm(), RIVALS_GRID),
    FLIES: GridSearch(ha_mbsvm(solver="assrfoa", **EQUAL_GRID_FIXED), EQUAL_GRID),
    EXACT: GridSearch(ha_mbsvm(**EQUAL_GRID_FIXED), EQUAL_GRID),
    WHOLE_GRID: GridSearch(ha_mbsvm(), FULL_GRID),
}
# Unscaled columns need all the widths.
UNSCALED_SEARCHES = {name: SEARCHES[name] for name in BASELINES} | {
    EXACT: GridSearch(
        ha_mbsvm(sphere_sigma=16.0, sphere_C=0.25),
        {"sigma": WIDTHS, "threshold": THRESHOLDS, "C": powers(range(-3, 10, 3))},
    )
}
PAPERS_PROTOCOL: dict[str, Any] = {"cv": 5, "repeats": 5, "estimate": "optimistic"}
NESTED: dict[str, Any] = {"cv": 5, "inner_cv": 3, "prune": True, "repeats": 2}
# For the runs around a best point: other folds than those that chose it. The paper has five runs. These
# cost little, and each claim about them needs many comparisons, so they get ten.
NEW_FOLDS: dict[str, Any] = PAPERS_PROTOCOL | {"random_state": 100, "repeats": 10}
QUICK: dict[str, Any] = {"cv": 2, "inner_cv": 2, "repeats": 1}
SOR_TOL = 0.01
# Each variant of the ablation, and what it is compared with. The two have equally many tries.
CONTROLS = {
    "I": "MBSVM, 36 tries",
    "II": "MBSVM, 3 tries",
    "III": "MBSVM",
    "IV": "MBSVM, 1 try",
    "V": "IV, 6 tries",
}
NEARBY = powers([0, -1, 1, -2, 2, 3])


def _datasets(runner: Runner) -> list[str]:
    return ["iris"] if runner.quick else DATASETS


def _settings(runner: Runner, full: dict[str, Any]) -> dict[str, Any]:
    return full | QUICK if runner.quick else full


def papers_scores(runner: Runner) -> list[Row]:
    """The main table as the paper scores it: the best score over the grid."""
    return runner.scores(SEARCHES, _datasets(runner), **_settings(runner, PAPERS_PROTOCOL))


def scores(runner: Runner) -> list[Row]:
    """The main table, both as the paper scores it and nested."""
    return papers_scores(runner) + runner.scores(SEARCHES, _datasets(runner), **_settings(runner, NESTED))


def complete_rows(dataset: str) -> tuple[Matrix, Labels]:
    """Without scaling there is no filling either, so the rows with a missing value must go."""
    data = load_dataset(dataset)
    complete = ~np.isnan(data.X).any(axis=1)
    return data.X[complete], data.y[complete]


def unscaled(runner: Runner) -> list[Row]:
    """The paper does not mention scaling, so here is its table on the columns as they come."""
    datasets = {name: complete_rows(name) for name in _datasets(runner)}
    return runner.scores(UNSCALED_SEARCHES, datasets, standardize=False, **_settings(runner, PAPERS_PROTOCOL))


def best_of(rows: list[Row]) -> list[Row]:
    """For each data set and model, the repeat with the highest best score. Its "params" are the point."""
    return [
        max(select(rows, dataset=dataset, model=model), key=lambda row: row["accuracy"])
        for dataset, model in dict.fromkeys((row["dataset"], row["model"]) for row in rows)
    ]


def best_points(runner: Runner) -> list[Row]:
    """The best points of the main table."""
    return best_of(papers_scores(runner))


def best_model(
    best: list[Row], dataset: str, name: str, searches: dict[str, GridSearch] = SEARCHES, **changes: Any
) -> Any:
    """One of the `searches` at its best point, with some parameters changed."""
    (row,) = select(best, dataset=dataset, model=name)
    return clone(searches[name].model).set_params(**row["params"] | changes)


def sensitivity(runner: Runner) -> list[Row]:
    """Vary ξ alone, then σ alone, around HA-MBSVM's best point: on scaled columns, and on unscaled ones."""
    rows, settings = [], _settings(runner, NEW_FOLDS) | {"tune": False}
    for scaled, name, searches in (True, FLIES, SEARCHES), (False, EXACT, UNSCALED_SEARCHES):
        best = best_points(runner) if scaled else best_of(unscaled(runner))
        for parameter, values in ("threshold", THRESHOLDS), ("sigma", WIDTHS):
            for dataset, value in product(_datasets(runner), values):
                models = {name: best_model(best, dataset, name, searches, **{parameter: value})}
                data = dataset if scaled else {dataset: complete_rows(dataset)}
                result = runner.compare(models, data, standardize=scaled, **settings)
                features = "standardised" if scaled else "unscaled"
                rows += score_rows(result, features=features, parameter=parameter, value=value)
    return rows


def variants(best: list[Row], dataset: str) -> dict[str, GridSearch]:
    """The paper's five steps from MBSVM to HA-MBSVM, and controls of ours that have as many tries.

    Where the paper uses SOR we use the exact solver, which reaches the same optimum sooner.
    """
    birth = partial(best_model, best, dataset, "MBSVM")
    point = {"sigma": birth().sigma, "C": birth().C}
    whole = best_model(best, dataset, FLIES, margin=1.0)
    return {
        "MBSVM": SEARCHES["MBSVM"],
        "I": GridSearch(
            ha_mbsvm(rule="farthest", **point),
            SPHERES_GRID | {"threshold": THRESHOLDS[:-1]},
        ),
        "II": GridSearch(birth(solver="assrfoa"), {"generations": GENERATIONS}),
        "III": GridSearch(ha_mbsvm(threshold=1.0), RIVALS_GRID),
        "IV": GridSearch(whole, {}),
        "V": GridSearch(whole, {"margin": powers(range(1, 7))}),
        "MBSVM, 36 tries": GridSearch(birth(), {k: [v * f for f in NEARBY] for k, v in point.items()}),
        "MBSVM, 3 tries": GridSearch(birth(), {"C": [point["C"] * factor for factor in NEARBY[:3]]}),
        "MBSVM, 1 try": GridSearch(birth(), {}),
        "IV, 6 tries": GridSearch(whole, {"random_state": list(range(1, 7))}),
    }


def ablation(runner: Runner) -> list[Row]:
    """Each variant's best score in each run."""
    best, settings = best_points(runner), _settings(runner, NEW_FOLDS)
    return [
        row for name in _datasets(runner) for row in runner.scores(variants(best, name), name, **settings)
    ]


def gaps_of(dataset: str, repeat: int) -> list[Row]:
    """The largest relative duality gap among MBSVM's planes, by each solver, on one training fold."""
    X, y = complete_rows(dataset)
    train, _ = stratified_folds(y, 5, repeat)[0]
    X, y = Standardizer().fit_transform(X[train]), y[train]
    return [
        {"dataset": dataset, "model": solver, "repeat": repeat}
        | {"gap": birth_svm(C=1.0, solver=solver, tol=SOR_TOL, random_state=repeat).fit(X, y).duality_gap_}
        for solver in ("sor", "assrfoa")
    ]


def solvers(runner: Runner) -> list[Row]:
    """How closely SOR and the flies solve the same duals."""
    repeats = range(_settings(runner, PAPERS_PROTOCOL)["repeats"])
    return [row for name in _datasets(runner) for repeat in repeats for row in gaps_of(name, repeat)]


def show_points(rows: list[Row]) -> str:
    """A line for each best point."""
    return "\n".join(
        f"{row['dataset']}, {row['model']}: "
        + ", ".join(f"{name.removeprefix('model__')} = {value:.4g}" for name, value in row["params"].items())
        for row in rows
    )


def show_curves(rows: list[Row]) -> str:
    """A table of accuracy for each parameter, with a column for each value."""
    tables = []
    for features, parameter in dict.fromkeys((row["features"], row["parameter"]) for row in rows):
        curve = [
            row | {"model": f"{row['value']:.3g}"}
            for row in select(rows, features=features, parameter=parameter)
        ]
        table = score_table([row | {"estimate": None} for row in curve])
        tables.append(f"HA-MBSVM on {features} features, by {parameter}. {table!r}")
    return "\n\n".join(tables)


PARTS = {
    "scores": Part(scores, partial(show_scores, measures=(*FOUR_MEASURES, "g_mean"))),
    "best": Part(best_points, show_points),
    "ablation": Part(ablation, partial(show_scores, measures=FOUR_MEASURES)),
    "sensitivity": Part(sensitivity, show_curves),
    "unscaled": Part(unscaled),
    "solvers": Part(solvers, partial(show_means, columns={"gap": "Relative duality gap"})),
}
