"""How a comparison treats imbalanced classes: class weights, and which class is positive."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from twinsphere.data import Dataset
from twinsphere.evaluation.measures import NEED_A_POSITIVE_CLASS
from twinsphere.evaluation.positive_class import minority_label
from twinsphere.evaluation.search import GridSearch
from twinsphere.evaluation.search.scoring import resolve_scoring
from twinsphere.evaluation.searches import is_tuned
from twinsphere.models.base.estimator import Estimator, clone
from twinsphere.models.base.parameters import CLASS_WEIGHT, one_of


def resolve_class_weight(class_weight: Any, scoring: Any, task: str) -> Any:
    """What the argument stands for. Only accuracy counts all rows alike, so "auto" balances for the rest."""
    (one_of("auto") | CLASS_WEIGHT).check("class_weight", class_weight)
    if class_weight == "auto":
        return (
            "balanced"
            if task != "regression" and isinstance(scoring, str) and scoring != "accuracy"
            else None
        )
    if class_weight is not None and task == "regression":
        raise ValueError("class weights are for classifiers, and a regressor has no classes")
    return class_weight


def open_class_weights(search: GridSearch) -> list[str]:
    """The model's `class_weight` parameters, at any depth, that are neither set nor in its grid."""
    params, found = search.model.get_params(), []
    for key, value in params.items():
        path, _, name = key.rpartition("__")
        owner = params.get(path, search.model)
        in_grid = isinstance(search.grid, Mapping) and key in search.grid
        is_chosen = isinstance(owner, Estimator) and name in owner.chosen_params()
        if name == "class_weight" and value is None and not (is_chosen or in_grid):
            found.append(key)
    return found


def for_dataset(search: GridSearch, data: Dataset, class_weight: Any, positive: Any = None) -> GridSearch:
    """The search with this data set's class weights and positive class."""
    if isinstance(class_weight, Mapping):
        class_weight = {c: class_weight[c] for c in np.unique(data.y).tolist() if c in class_weight} or None
    if class_weight is not None:
        weights = dict.fromkeys(open_class_weights(search), class_weight)
        search = replace(search, model=clone(search.model).set_params(**weights))
    if positive is not None and search.scoring in NEED_A_POSITIVE_CLASS and is_tuned(search):
        scoring = resolve_scoring(search.scoring, search.model)
        search = replace(search, scoring=replace(scoring, positive=positive))
    return search


def check_labels(name: str, labels: Iterable[Any], datasets: Iterable[Dataset]) -> None:
    """Refuse a label that no data set has, which is probably misspelt."""
    known = {label for data in datasets for label in np.unique(data.y).tolist()}
    if unknown := [label for label in labels if label not in known]:
        raise ValueError(f"{name} names {unknown[0]!r}, which is not a class of any data set")


def positive_classes(datasets: dict[str, Dataset], positive: Any) -> dict[str, Any]:
    """The positive label of each data set of two classes."""
    pairs = {name: c for name, data in datasets.items() if len(c := np.unique(data.y).tolist()) == 2}
    if not isinstance(positive, Mapping):
        with_label = [name for name in pairs if positive in (*pairs[name], "minority")]
        if positive not in (None, "minority") and not with_label:
            raise ValueError(
                f"positive names {positive!r}, which is not a class of any data set of two classes"
            )
        positive = dict.fromkeys(with_label, positive)
    found = {name: classes[1] for name, classes in pairs.items()}
    for name, label in positive.items():
        if name not in pairs or label not in (*pairs[name], "minority"):
            raise ValueError(f"positive names {label!r} for {name!r}, but must choose among {pairs}")
        found[name] = label if label in pairs[name] else minority_label(datasets[name].y)
    return found
