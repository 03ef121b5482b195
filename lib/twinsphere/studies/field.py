"""All the library's classifiers on 41 public data sets, with equal tuning effort (chapter 30)."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

import twinsphere as ts
from twinsphere.arrays import Labels, Matrix
from twinsphere.evaluation.search.parts import Grid
from twinsphere.evaluation.text_table import text_table
from twinsphere.kernels import scale_sigma
from twinsphere.models.base.model import WIDTH_FACTORS
from twinsphere.studies import Part, Row, Runner, score_rows, score_table, select

# No two sets are the same task on the same rows. The default grids were chosen on these sets,
SEEN_SETS = (
    *("balance-scale", "banana", "blood", "breast", "dermatology", "ecoli4", "glass", "haberman", "heart"),
    *("iris", "liver", "lymph", "monks-1", "monks-2", "monks-3", "optdigits", "pima", "ripley", "satimage"),
    *("seeds", "segment0", "spectf", "tae", "vehicle1", "votes", "wine", "yeast1", "zoo"),
)
# and these took no part in that.
UNSEEN_SETS = (
    *("appendicitis", "car", "contraceptive", "german", "hayes-roth", "hepatitis", "ionosphere"),
    *("newthyroid", "phoneme", "saheart", "sonar", "tic-tac-toe", "wdbc"),
)
SETS = tuple(sorted(SEEN_SETS + UNSEEN_SETS))
QUICK_SETS = ("appendicitis", "hepatitis")
MOST_ROWS, MORE_ROWS, QUICK_ROWS = 400, 1000, 60
PROTOCOL: dict[str, Any] = {"cv": 4, "inner_cv": 3, "prune": True}
LABEL_NOISE = 0.2
LEAST_SQUARES_TWINS = ("LSTSVM", "RELSTSVM")

# Every model has six widths, and for each of them these six settings. The first wins a tie.
PENALTIES = [1.0, 4.0, 16.0, 64.0, 256.0, 0.25]
SQUARED_HINGE: Grid = {"C": [16.0, 4.0, 1.0, 64.0, 256.0, 0.25]}
PLANES: Grid = {"C": [1.0, 1 / 16, 16.0], "ridge": [0.1, 0.001]}
SETTINGS: dict[str, Grid] = {
    "SVC": {"C": PENALTIES},
    "NuSVC": {"nu_fraction": [0.5, 0.3, 0.7, 0.2, 0.1, 0.9]},
    "FuzzySVC": {"C": PENALTIES},
    "LSSVM": {"C": PENALTIES},
    "LSVM": SQUARED_HINGE,
    "CVM": SQUARED_HINGE,
    "KSVCR": {"C": PENALTIES},
    "TreeSVM": {"C": PENALTIES},
    "MPMMFC": {"nu_fraction": [0.3, 0.15, 0.5, 0.1, 0.05, 0.8]},
    "GEPSVM": {"ridge": [1.0, 4.0, 1 / 4, 1 / 16, 2.0**-8, 2.0**-12]},
    "TWSVM": PLANES,
    "MBSVM": PLANES,
    "HAMBSVM": PLANES,
    "IFTSVM": PLANES,
    "ITSVM": {"C": [1.0, 4.0], "ridge": [1 / 8, 1.0, 1 / 64]},
    "NPSVM": {"C": PENALTIES},
    "PinTWSVM": {"C": [None, 1.0, 0.25], "tau": [0.1, 0.5]},
    "TwinKSVC": {"C": [1.0, 1 / 16, 16.0], "delta": [0.2, 0.5]},
    "LSTSVM": {"C": [None, 1.0], "ridge": [0.1, 0.005, 2.0]},
    "RELSTSVM": {"ridge": [0.1, 0.005, 2.0], "energy2": [None, 0.7]},
    "TPMSVM": {"nu_fraction": [0.2, 0.1, 0.4, 0.05, 0.6, 0.02]},
    "TPinTSVM": {"nu_fraction": [0.2, 0.05, 0.6], "tau": [0.1, 0.5]},
    "FLTPMSVM": {"C": [256.0, 64.0, 1024.0, 16.0, 4096.0, 4.0]},
    "LSTPMSVM": {"C": [1.0, 10.0, 0.1, 100.0, 0.01, 1000.0]},
    "ULSTPMSVM": {"C": [1.0, 100.0, 0.01], "nu": [10.0, 0.1]},
    "RFLSTPMSVM": {"C": [1.0, 10.0, 0.1, 100.0, 0.01, 1000.0]},
    "HSMCSVM": {"nu": [0.1, 0.05, 0.2, 0.02, 0.4, 0.7]},
    "LSHSMCSVM": {"C": [1.0, 4.0, 0.25, 16.0, 1 / 16, 64.0]},
    "MSMSVM": {"nu": [30.0, 20.0, 10.0, 50.0, 5.0, 2.0]},
}
# For the two twins and the SVM there is a second comparison, on more rows and with 18 settings.
MORE_SETTINGS: dict[str, Grid] = {
    "LSTSVM": {"C": [None, 1.0, 4.0], "ridge": [0.1, 0.02, 0.5, 0.005, 2.0, 0.0005]},
    "RELSTSVM": {"C": [None, 1.0], "ridge": [0.1, 0.005, 2.0], "energy2": [None, 0.7, 1.4]},
    "SVC": {"C": [2.0 ** (0.75 * step) for step in (*range(14), -1, -2, -3, -4)]},
}
THREE = {name: SETTINGS[name] for name in MORE_SETTINGS}


def grid_of(name: str, settings: Grid, X: Matrix, y: Labels) -> Grid:
    """A model's grid for these scaled rows."""
    grid = {"sigma": [scale_sigma(X) * factor for factor in WIDTH_FACTORS]} | settings
    return {f"model__{key}" if name == "TreeSVM" else key: values for key, values in grid.items()}


def sample_of(name: str, most_rows: int = MOST_ROWS) -> ts.Dataset:
    """A bundled set, or if it is larger, a random sample of its rows."""
    data = ts.load_dataset(name).without_repeats()
    rows = np.sort(np.random.default_rng(0).permutation(len(data.y))[:most_rows])
    return replace(data, X=data.X[rows], y=data.y[rows], n_train=None)


def scores(runner: Runner, models: dict[str, Grid], data: ts.Dataset, **protocol: Any) -> list[Row]:
    """A row for each model. The times, and for two classes the AUC, are means over the folds."""
    searches = {
        name: ts.GridSearch(getattr(ts, name)(), partial(grid_of, name, own)) for name, own in models.items()
    }
    result = runner.compare(searches, [data], **PROTOCOL | protocol)
    rows = []
    for row in score_rows(result):
        folds = select(result.records, model=row["model"], estimate=row["estimate"])
        costs = ["search_seconds", "fit_seconds", "predict_seconds"]
        has_auc = len(set(data.y)) == 2 and not np.isnan(folds[0]["roc_auc"])
        rows.append(
            {name: row[name] for name in ("dataset", "model", "estimate", "repeat", "accuracy", "g_mean")}
            | {"roc_auc": float(np.mean([fold["roc_auc"] for fold in folds])) if has_auc else None}
            | {name: float(np.mean([fold[name] for fold in folds])) for name in costs}
        )
    return rows


def on_every_set(
    runner: Runner, models: dict[str, Grid] = SETTINGS, most_rows: int = MOST_ROWS, **protocol: Any
) -> list[Row]:
    """The `scores` of all the sets."""
    sets, most_rows = (QUICK_SETS, QUICK_ROWS) if runner.quick else (SETS, most_rows)
    return [row for name in sets for row in scores(runner, models, sample_of(name, most_rows), **protocol)]


def show_ranking(rows: list[Row]) -> str:
    """A line for each model, in the order of their mean ranks by accuracy."""
    table = score_table(rows)
    areas = score_table(rows, "roc_auc").mean
    columns = {
        "Mean rank": table.mean_ranks,
        "Accuracy (%)": 100 * table.mean[table.complete].mean(axis=0),
        "AUC (%)": 100 * areas[~np.isnan(areas).all(axis=1)].mean(axis=0),
        "Tuning (s)": np.nanmedian(score_table(rows, "search_seconds").mean, axis=0),
    }
    lines = [
        [table.models[i], *(f"{values[i]:.2f}" for values in columns.values())]
        for i in np.argsort(table.mean_ranks, kind="stable")
    ]
    title = f"{table.title}, on {table.complete.sum()} data sets. The time is a median, for one fold."
    return f"{title}\n{text_table([['', *columns], *lines])}"


PARTS = {
    "tuned": Part(on_every_set, show_ranking),
    "noise": Part(partial(on_every_set, alter=ts.Noise("label", LABEL_NOISE)), show_ranking),
    "untuned": Part(partial(on_every_set, tune=False), show_ranking),
    "optimistic": Part(partial(on_every_set, models=THREE, estimate="optimistic"), show_ranking),
    "larger": Part(partial(on_every_set, models=MORE_SETTINGS, most_rows=MORE_ROWS), show_ranking),
}
