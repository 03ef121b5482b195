"""The labels of a search, and its splits of the rows, both checked (chapter 17)."""

from typing import Any

import numpy as np

from twinsphere.arrays import Indices, Labels, Vector
from twinsphere.evaluation.folds import resolve_folds
from twinsphere.evaluation.rows import counted, learns_from
from twinsphere.models.base import inputs
from twinsphere.models.base.estimator import task_of
from twinsphere.models.base.training import check_novelty_labels


def checked_targets(model: Any, y: Any, n_rows: int) -> Labels:
    """The labels, or a regressor's targets."""
    if task_of(model) == "regression":
        return inputs.as_targets(y, n_rows)
    classes, codes = inputs.encode_labels(y, n_rows)
    if task_of(model) == "novelty" or getattr(model, "detects_novelty", False):
        check_novelty_labels(type(model).__name__, classes)
    return classes[codes]


def search_splits(
    search: Any, measure: Any, y: Labels, groups: Any, weights: Vector | None
) -> list[tuple[Indices, Indices]]:
    """The (train, test) rows of a `GridSearch`. For leave-one-out there is one pair, of the same rows."""
    has_classes = search.task != "regression"
    if has_classes and len(np.unique(y)) < 2:
        raise ValueError(
            f"y has only one class, {y[:1].tolist()[0]!r}, so no setting scores better than another"
        )
    if len(y) == 1:
        raise ValueError("X has only one sample, so there is none to test on")
    if isinstance(search.cv, str) and search.cv == "loo":
        if groups is not None:
            raise ValueError("cv='loo' would split the groups: give cv a number of folds")
        rows = counted(np.arange(len(y)), weights)
        return [(rows, rows)]
    splits = resolve_folds(search.cv, y, search.random_state, groups, has_classes)
    splits = [(counted(train, weights), counted(test, weights)) for train, test in splits]
    splits = [(train, test) for train, test in splits if len(train) and len(test)]
    if not splits:
        raise ValueError("no fold has rows of non-zero weight both to train on and to test on")
    if measure == "r2" and all(len(test) < 2 for _, test in splits):
        raise ValueError('R² needs two test rows in a fold: take fewer folds, or score by "rmse" or "mae"')
    return [(learns_from(search.model, y, train), test) for train, test in splits]
