"""Some of the rows, with their weights and groups, in the form that a model's `fit` takes."""

import inspect
from typing import Any

import numpy as np

from twinsphere.arrays import Indices, Labels, Vector
from twinsphere.models.base.estimator import is_precomputed, task_of
from twinsphere.models.base.inputs import as_features
from twinsphere.primal.precomputed import check_square
from twinsphere.sparse import dense


def as_table(X: Any, model: Any) -> Any:
    """X, checked, for taking rows from. A data frame is kept as it is, so that its column names stay."""
    table = X if hasattr(X, "iloc") else as_features(X, allow_missing=True)
    if is_precomputed(model):
        check_square(table)
    return table


def take_rows(X: Any, rows: Indices) -> Any:
    """Some rows of an array or of a data frame."""
    return X.iloc[rows] if hasattr(X, "iloc") else X[rows]


def take_block(X: Any, rows: Indices, columns: Indices | None) -> Any:
    """The same. Of a precomputed kernel, only the `columns` of the training rows are taken."""
    return take_rows(X, rows) if columns is None else dense(as_features(take_rows(X, rows)))[:, columns]


def learns_from(model: Any, y: Labels, rows: Indices) -> Indices:
    """Those of the rows that the model is fitted on. A detector that takes no labels gets the normal ones."""
    return rows[y[rows] == 1] if task_of(model) == "novelty" else rows


def counted(rows: Indices, weights: Vector | None) -> Indices:
    """Those of the rows whose weight is not zero."""
    return rows if weights is None else rows[weights[rows] > 0]


def weighted(weights: Vector | None, rows: Indices) -> dict[str, Vector]:
    """The argument `sample_weight` for these rows. It is left out if there is none, as `fit` may lack it."""
    return {} if weights is None else {"sample_weight": weights[rows]}


def takes_groups(model: Any) -> bool:
    """Whether the model makes folds of its own, as `Calibrated` does, and can keep groups together."""
    return "groups" in inspect.signature(model.fit).parameters


def fit_arguments(model: Any, rows: Indices, weights: Vector | None, groups: Any) -> dict[str, Any]:
    """The arguments `sample_weight` and `groups` for these rows, where they apply."""
    passes_groups = groups is not None and takes_groups(model)
    return weighted(weights, rows) | ({"groups": np.asarray(groups)[rows]} if passes_groups else {})
