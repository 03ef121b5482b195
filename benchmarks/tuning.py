"""Searches, beside scikit-learn's on both cores. A function's docstring is the caption of its table."""

import warnings
from collections import defaultdict
from functools import partial
from typing import Any

import numpy as np
from sklearn import svm
from sklearn.model_selection import GridSearchCV

import twinsphere as ts
from benchmarks.measure import (
    Split,
    against,
    fit_and_score,
    header,
    on_average,
    row,
    sample,
    seconds,
    summary,
    timed,
)
from twinsphere.studies.field import UNSEEN_SETS

TUNING_SETS = [
    ("vehicle1", 600),
    ("optdigits", 600),
    ("yeast3", 1000),
    ("heavy-tails", 1500),
    ("clusters-4", 2000),
]


def powers(exponents: Any) -> list[float]:
    return [2.0**exponent for exponent in exponents]


def rival(grid: dict[str, list[float]], folds: Any) -> GridSearchCV:
    """scikit-learn's search on both cores, for a grid in our σ and C."""
    theirs = {"gamma": [0.5 / sigma**2 for sigma in grid["sigma"]], "C": grid["C"]}
    return GridSearchCV(svm.SVC(), theirs, cv=folds, n_jobs=2)


def start_processes() -> None:
    """Both libraries keep their processes between searches, so neither is timed starting them."""
    data = sample("pima", 300)
    rival(ts.SVC().default_grid(data[0]), 5).fit(*data[:2])
    ts.GridSearch(ts.MPMMFC(), progress=False).fit(*data[:2])


def tuning() -> None:
    """Tune on the default grid with 5 folds, refit and predict, against `GridSearchCV(SVC)` on `SVC`'s grid.

    Each cell has the ratio of speeds and, in brackets, the difference in held-out accuracy in points.
    """
    start_processes()
    header("Search", *(f"{name}, {n:,}" for name, n in TUNING_SETS), "Mean")
    sets: list[Split] = [sample(name, n) for name, n in TUNING_SETS]
    peers = [rival(ts.SVC().default_grid(X), ts.stratified_folds(y)) for X, y, _, _ in sets]
    theirs = [timed(partial(fit_and_score, peer, data)) for peer, data in zip(peers, sets)]
    row("scikit-learn", *(f"{seconds(time)} s, {accuracy:.1%}" for time, accuracy in theirs), "")
    kinds = ts.SVC, ts.HAMBSVM, ts.TWSVM, ts.LSTSVM
    searches = {kind.__name__: ts.GridSearch(kind()) for kind in kinds}
    searches |= {f"{kind.__name__}, pruned": ts.GridSearch(kind(), prune=True) for kind in kinds}
    searches["LSTSVM, leave-one-out"] = ts.GridSearch(ts.LSTSVM(), cv="loo")
    for name, search in searches.items():
        ours = [timed(partial(fit_and_score, search.set_params(progress=False), data)) for data in sets]
        row(name, *map(against, ours, theirs), on_average(list(zip(ours, theirs))))


def paper_grid() -> None:
    """HA-MBSVM's 8,505 points, against `GridSearchCV(SVC)` on 225, with 5 folds and at most 220 rows."""
    grid = {
        "sphere_sigma": powers([-2, 4, 10]),
        "sphere_C": powers([-2, 4, 10]),
        "threshold": [0.2, 0.4, 0.6, 0.8, 1.0],
        "sigma": powers(np.linspace(-3, 7, 9)),
        "C": powers([3, 9, 15]),
        "margin": powers(range(7)),
    }
    start_processes()
    header("Data", "Classes", "Ours, s", "scikit-learn, s", "Ratio", "Our best", "Its best")
    ratios = []
    for name in ["iris", "zoo", "seeds", "glass", "balance-scale", "satimage", "clusters-4"]:
        X, y, _, _ = sample(name, {"iris": 149, "zoo": 100, "seeds": 209}.get(name, 200))
        folds = ts.stratified_folds(y)
        ours, search = timed(partial(ts.GridSearch(ts.HAMBSVM(), grid, folds, progress=False).fit, X, y))
        peer = rival({"sigma": powers(range(-10, 5)), "C": powers(range(-2, 13))}, folds)
        theirs, _ = timed(partial(peer.fit, X, y))
        ratios.append(theirs / ours)
        best = f"{search.best_score_:.3f}", f"{peer.best_score_:.3f}"
        row(name, len(set(y)), seconds(ours), seconds(theirs), f"{theirs / ours:.1f}×", *best)
    summary(ratios)


def other_grids() -> None:
    """Each model's default grid, against the same model in `GridSearchCV` on both cores, with 5 folds."""
    start_processes()
    header("Model", "Data", "Points", "Ours, s", "GridSearchCV, s", "Ratio", "Scores differ")
    models = [ts.SVC, ts.NuSVC, ts.MPMMFC, ts.TWSVM, ts.LSTSVM, ts.TPMSVM, ts.RFLSTPMSVM, ts.HSMCSVM]
    ratios = []
    for kind in models:
        for name, n in ("wine", 170), ("breast", 500):
            X, y, _, _ = sample(name, n)
            grid, folds = dict(sorted(kind().default_grid(X, y).items())), ts.stratified_folds(y)
            search = ts.GridSearch(kind(), grid, folds, standardize=False, progress=False)
            peer = GridSearchCV(kind(), grid, cv=folds, n_jobs=2)
            (ours, _), (theirs, _) = (timed(partial(each.fit, X, y)) for each in (search, peer))
            differ = np.abs(search.scores_.ravel() - peer.cv_results_["mean_test_score"]).max()
            ratios.append(theirs / ours)
            times = seconds(ours), seconds(theirs), f"{theirs / ours:.1f}×"
            row(kind.__name__, name, search.scores_.size, *times, f"{differ:.3f}")
    summary(ratios)


def accuracy() -> None:
    """Accuracy under nested 5 × 5 cross-validation, over the papers' sets, cut to at most 300 rows each."""
    kinds = ts.SVC, ts.HAMBSVM, ts.TWSVM, ts.LSTSVM
    models: dict[str, Any] = {kind.__name__: kind() for kind in kinds}
    sets = {}
    for name in sorted(set(ts.dataset_names()) - set(UNSEEN_SETS)):
        data = ts.load_dataset(name).without_repeats()
        # Letter keeps its first six classes, since 300 rows are too few for 26.
        rows = np.flatnonzero(data.y < "G") if name == "letter" else np.arange(len(data.y))
        rows = np.random.default_rng(1).permutation(rows)
        # Ten rows of each class go first, so that the cut cannot lose a rare class.
        first = np.concatenate([rows[data.y[rows] == label][:10] for label in np.unique(data.y[rows])])
        rows = np.sort(np.concatenate([first, rows[~np.isin(rows, first)]])[:300])
        sets[name] = data.X[rows], data.y[rows]
    scores: dict[str, list[Any]] = defaultdict(list)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for options in {"tune": False}, {"prune": False}, {"prune": True}:
            table = ts.compare(models, sets, n_jobs=2, progress=False, random_state=1, **options).table()
            for name, column in zip(table.models, table.mean.T):
                scores[name].append(100 * column)
    header("Model", "Untuned", "Tuned", "Tuned, pruned", "Tuned minus tuned SVC", "Pruned minus not")
    for name, (untuned, tuned, pruned) in scores.items():
        differences = tuned - scores["SVC"][1], pruned - tuned
        with_errors = (f"{d.mean():+z.2f} ± {d.std(ddof=1) / len(d) ** 0.5:.2f}" for d in differences)
        row(name, *(f"{column.mean():.2f}" for column in (untuned, tuned, pruned)), *with_errors)
    print(f"\n{len(sets)} sets. After ± is the standard error over the sets.")


TUNING = [tuning, accuracy, paper_grid, other_grids]
