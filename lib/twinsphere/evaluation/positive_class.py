"""Measures of one class against the rest: sensitivity, specificity and the minority class's F1 (chapter 28).

Of two classes, the positive one is the later in sorted order, `classes_[1]`, as in scikit-learn.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from twinsphere.arrays import Indices, Labels, Matrix, Vector
from twinsphere.evaluation.metrics import class_f1s, class_recalls, coded, count_confusions, ratio, tallies


def _specificities(counts: Indices) -> Matrix:
    correct, true, predicted = tallies(counts)
    negatives = true.sum(axis=-1, keepdims=True) - true
    return ratio(negatives - (predicted - correct), negatives)


CLASS_MEASURES: dict[str, Callable[[Indices], Matrix]] = {
    "sensitivity": class_recalls,
    "specificity": _specificities,
    "minority_f1": class_f1s,
}
"""From confusion matrices (..., M, M) to the measure with each class as the positive one (..., M)."""


def minority(codes: Indices, n_classes: int) -> int:
    """The position of the class with the fewest rows, and among equals the last."""
    sizes = np.bincount(codes, minlength=n_classes).astype(float)
    if np.count_nonzero(sizes) > 1:
        sizes[sizes == 0] = np.inf
    return n_classes - 1 - int(sizes[::-1].argmin())


def minority_label(y: Labels) -> Any:
    """The label of that class."""
    classes, codes = np.unique(y, return_inverse=True)
    return classes.tolist()[minority(codes, len(classes))]


def positive_positions(classes: Labels, codes: Indices, positive: Any = None) -> list[int]:
    """The classes that are positive in turn: the one named, or the later of two, or each that has rows."""
    if positive is None:
        return [len(classes) - 1] if len(classes) <= 2 else np.unique(codes).tolist()
    if positive not in classes.tolist():
        raise ValueError(f"positive must be one of the classes {classes.tolist()}, not {positive!r}")
    return [classes.tolist().index(positive)]


def of_positive_class(
    name: str, classes: Labels, true: Indices, predicted: Indices, weights: Any, positive: Any = None
) -> Vector:
    """One of `CLASS_MEASURES` for each row of predictions. The labels are positions in `classes`."""
    if name == "minority_f1" and positive is None:
        chosen = [minority(true, len(classes))]
    else:
        chosen = positive_positions(classes, true, positive)
    counts = count_confusions(true, predicted, len(classes), weights)
    return CLASS_MEASURES[name](counts)[..., chosen].mean(axis=-1)


def sensitivity(
    y_true: ArrayLike, y_pred: ArrayLike, sample_weight: ArrayLike | None = None, *, positive: Any = None
) -> float:
    """The true positive rate: the fraction of the positive rows that are predicted to be positive.

    Of two classes the later in sorted order is positive, unless `positive` names a label. With more classes
    and no `positive`, it is the mean over the classes in `y_true`, each against the rest.
    """
    return float(of_positive_class("sensitivity", *coded(y_true, y_pred, sample_weight), positive))


def specificity(
    y_true: ArrayLike, y_pred: ArrayLike, sample_weight: ArrayLike | None = None, *, positive: Any = None
) -> float:
    """The true negative rate: the fraction of the other rows that are not predicted to be positive.

    The positive class is as in `sensitivity`.
    """
    return float(of_positive_class("specificity", *coded(y_true, y_pred, sample_weight), positive))


def minority_f1(
    y_true: ArrayLike, y_pred: ArrayLike, sample_weight: ArrayLike | None = None, *, positive: Any = None
) -> float:
    """The F1 of the class with the fewest rows in `y_true`, or of the class that `positive` names.

    Weights do not decide which class that is. Among equals it is the last in sorted order.
    """
    return float(of_positive_class("minority_f1", *coded(y_true, y_pred, sample_weight), positive))
