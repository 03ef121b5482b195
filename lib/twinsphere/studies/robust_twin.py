"""The experiments of the robust fuzzy least-squares twin SVM's paper (chapter 23).

As in the paper, half of the rows train, five inner folds tune for accuracy, and the other half test.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from twinsphere import LSTPMSVM, LSTSVM, RFLSTPMSVM, SVC, TWSVM, ULSTPMSVM, GridSearch
from twinsphere.arrays import Labels, Matrix
from twinsphere.data import Dataset, load_dataset
from twinsphere.evaluation.folds import stratified_folds
from twinsphere.evaluation.noise import Noise
from twinsphere.evaluation.sources import Folds
from twinsphere.evaluation.statistics import friedman_test
from twinsphere.studies import Part, Row, Runner, score_rows, score_table, select, show_scores

# In order of size. The paper names eleven of its sets; chapter 23 says which six we chose.
SETS = (
    *("ecoli-0-3-4-6_vs_5", "glass2", "glass4", "ecoli-0-6-7_vs_3-5", "ecoli-0-2-6-7_vs_3-5"),
    *("ecoli-0-1_vs_5", "haberman", "ecoli4", "votes", "yeast-2_vs_4", "pima", "vehicle1", "ripley"),
    *("yeast1", "yeast3", "segment0", "abalone19"),
)
NOISE_SETS = SETS[:13]  # the other four would take most of the time
QUICK_SETS = ("glass4", "haberman")
SURFACE_SETS = ("glass4", "pima")
PAPERS_MODELS = ("TWSVM", "LSTSVM", "LSTPMSVM", "ULSTPMSVM", "RFLSTPMSVM")
KERNELS = ("linear", "rbf")
LEVELS = (0.05, 0.1, 0.15, 0.2)
REPEATS, NOISE_REPEATS = 5, 1
LANDMARKS = 200
# The stored results depend on these settings, so they are not left to the models' defaults.
PLANES: dict[str, Any] = {"norm": "coefficients", "distance": "geometric"}

# The paper's grids. The first point wins a tie, so they run outwards from the middle.
POWERS = sorted(range(-5, 6), key=lambda power: (abs(power), -power))
PENALTIES = [10.0**power for power in POWERS]
WIDTHS = [2.0**power for power in POWERS]


def models(kernel: str, quick: bool = False) -> dict[str, GridSearch]:
    """The paper's five models and two controls, each with 121 settings for every width.

    In the paper three models tune C and ν. TWSVM and LSTSVM have no ν, so they tune their ridge. The controls
    have one parameter, which takes 121 values in the same range.
    """
    penalties = PENALTIES[:3] if quick else PENALTIES
    widths = {} if kernel == "linear" else {"sigma": WIDTHS[:4] if quick else WIDTHS}
    with_ridge, with_nu = (widths | {"C": penalties, second: penalties} for second in ("ridge", "nu"))
    steps = np.geomspace(min(penalties), max(penalties), len(penalties) ** 2).tolist()
    steps.sort(key=lambda C: (round(abs(np.log(C)), 9), -C))
    twin: dict[str, Any] = {"kernel": kernel, "n_landmarks": LANDMARKS}
    return {
        "TWSVM": GridSearch(TWSVM(**PLANES, **twin), with_ridge),
        "LSTSVM": GridSearch(LSTSVM(**PLANES, **twin), with_ridge),
        "LSTPMSVM": GridSearch(LSTPMSVM(distance="coefficients", **twin), with_nu),
        "ULSTPMSVM": GridSearch(ULSTPMSVM(**twin), with_nu),
        "RFLSTPMSVM": GridSearch(RFLSTPMSVM(**twin), with_nu),
        # With both weightings taken out, RFLSTPMSVM is an LSTSVM whose ridge is 1/C.
        "unweighted": GridSearch(LSTSVM(C=1.0, **PLANES, **twin), widths | {"ridge": [1 / C for C in steps]}),
        "SVC": GridSearch(SVC(kernel=kernel), widths | {"C": steps}),
    }


def halves(data: Dataset, repeat: int) -> Folds:
    """One split into two halves with the same shares of the classes."""
    return stratified_folds(data.y, 2, repeat)[:1]


def label_noise(X: Matrix, y: Labels, rng: np.random.Generator, level: float) -> tuple[Matrix, Labels]:
    """Give this fraction of the rows the other label."""
    return Noise("label", level)(X, y, rng)


def feature_noise(X: Matrix, y: Labels, rng: np.random.Generator, level: float) -> tuple[Matrix, Labels]:
    """Replace this fraction of the cells by values drawn uniformly from their columns' ranges."""
    replaced = rng.permutation(X.size).reshape(X.shape) < round(level * X.size)
    return np.where(replaced, rng.uniform(np.nanmin(X, axis=0), np.nanmax(X, axis=0), X.shape), X), y


NOISES = {"label": label_noise, "feature": feature_noise}


def clean_scores(runner: Runner, kernel: str, sets: Sequence[str], repeats: int) -> list[Row]:
    """The nested estimate on the data as they are."""
    result = runner.compare(models(kernel, runner.quick), sets, cv=halves, repeats=repeats, prune=True)
    return score_rows(result, kernel=kernel)


def noisy_scores(
    runner: Runner, kernel: str, noise: str, level: float, sets: Sequence[str], repeats: int
) -> list[Row]:
    """The nested estimate when the training half is noisy, and the test half is not."""
    alter = partial(NOISES[noise], level=level)
    searches = models(kernel, runner.quick)
    result = runner.compare(searches, sets, cv=halves, repeats=repeats, prune=True, alter=alter)
    kept = ("kernel", "noise", "level", "dataset", "model", "repeat", "accuracy", "g_mean")
    rows = score_rows(result, kernel=kernel, noise=noise, level=level)
    return [{name: row[name] for name in kept} for row in rows]


def search_of_surface(dataset: str, across: str) -> GridSearch:
    """RFLSTPMSVM scored on the test halves, over C and either "sigma" or "nu".

    The third parameter stays at its default.
    """
    data = load_dataset(dataset)
    grid = {across: sorted(WIDTHS if across == "sigma" else PENALTIES), "C": sorted(PENALTIES)}
    splits = [split for repeat in range(REPEATS) for split in halves(data, repeat)]
    return GridSearch(RFLSTPMSVM(n_landmarks=LANDMARKS), grid, splits, progress=False).fit(data.X, data.y)


def surface(dataset: str, across: str) -> list[Row]:
    """The mean accuracy at each point of that search."""
    search = search_of_surface(dataset, across)
    return [
        {"dataset": dataset, "across": across, "value": point[across], "C": point["C"], "accuracy": accuracy}
        for point, accuracy in zip(search.cv_results_["params"], search.scores_.ravel().tolist())
    ]


def peaks(runner: Runner) -> list[Row]:
    """On each split of glass4, the highest test accuracy over C and the width."""
    highest = search_of_surface("glass4", "sigma").fold_scores_.max(axis=(0, 1))
    cell = {"dataset": "glass4", "model": "RFLSTPMSVM", "estimate": "optimistic"}
    return [cell | {"repeat": repeat, "accuracy": peak} for repeat, peak in enumerate(highest.tolist())]


def _clean(runner: Runner) -> list[Row]:
    sets, repeats = (QUICK_SETS, 1) if runner.quick else (SETS, REPEATS)
    return [row for kernel in KERNELS for row in clean_scores(runner, kernel, sets, repeats)]


def _noise(runner: Runner) -> list[Row]:
    sets, levels, repeats = (
        (QUICK_SETS, LEVELS[-1:], 1) if runner.quick else (NOISE_SETS, LEVELS, NOISE_REPEATS)
    )
    return [
        row
        for kernel in KERNELS
        for noise in NOISES
        for level in levels
        for row in noisy_scores(runner, kernel, noise, level, sets, repeats)
    ]


def _sensitivity(runner: Runner) -> list[Row]:
    sets = SURFACE_SETS[:1] if runner.quick else SURFACE_SETS
    return [row for dataset in sets for across in ("sigma", "nu") for row in surface(dataset, across)]


def _show_clean(rows: list[Row]) -> str:
    parts = [show_scores(rows, ["accuracy", "g_mean"], by=["kernel"])]
    for kernel in KERNELS:
        table = score_table(rows, kernel=kernel, estimate="nested", model=PAPERS_MODELS)
        test = friedman_test(table.mean[table.complete], methods=table.models)
        parts.append(f"kernel: {kernel}. The paper's five models, by nested accuracy.\n{test.summary()}")
    return "\n\n".join(parts)


def _show_noise(rows: list[Row]) -> str:
    return show_scores(rows, ["accuracy", "g_mean"], by=["kernel", "noise", "level"])


def _show_sensitivity(rows: list[Row]) -> str:
    lines = []
    for dataset, across in dict.fromkeys((row["dataset"], row["across"]) for row in rows):
        points = sorted(select(rows, dataset=dataset, across=across), key=lambda row: row["accuracy"])
        worst, best = points[0], points[-1]
        lines.append(
            f"{dataset}, over C and {across}: accuracy from {worst['accuracy']:.2%} to "
            f"{best['accuracy']:.2%}, at C={best['C']:g} and {across}={best['value']:g}"
        )
    return "\n".join(lines)


PARTS = {
    "clean": Part(_clean, _show_clean),
    "noise": Part(_noise, _show_noise),
    "sensitivity": Part(_sensitivity, _show_sensitivity),
    "peak": Part(peaks),
}
