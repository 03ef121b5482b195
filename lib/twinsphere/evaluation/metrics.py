"""The measures by which the searches of chapter 17 choose.

To score many models at once, each is defined on a stack of confusion matrices, or of rows of predictions.
"""

from collections.abc import Callable
from math import prod
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from twinsphere.arrays import Indices, Labels, Matrix, Vector
from twinsphere.models.base.inputs import as_labels, as_targets, as_weights
from twinsphere.models.regression.base import r_squared


def count_confusions(
    true_codes: Indices, predicted_codes: Indices, n_classes: int, weights: Any = None
) -> Indices:
    """Confusion matrices for many sets of predictions of the same rows.

    Args:
        true_codes: Class numbers from 0 to M − 1, of shape (m,). For speed they are not checked.
        predicted_codes: The same, of shape (..., m).
        n_classes: M.
        weights: How much each row counts. Only their ratios matter.

    Returns:
        Counts of shape (..., M, M), with a row for each true class and a column for each predicted one.
    """
    stack, size = np.shape(predicted_codes)[:-1], n_classes**2
    offsets = np.arange(0, prod(stack) * size, size).reshape(*stack, 1)
    cells = offsets + np.asarray(true_codes, dtype=np.intp) * n_classes
    cells += predicted_codes
    if weights is not None:
        weights = np.tile(weights / weights[weights > 0].min(), offsets.size)
    return np.bincount(cells.ravel(), weights, minlength=offsets.size * size).reshape(
        *stack, n_classes, n_classes
    )


def tallies(counts: Indices) -> tuple[Indices, Indices, Indices]:
    """For each class: the correct predictions of it, its rows, and all the predictions of it."""
    return counts.diagonal(axis1=-2, axis2=-1), counts.sum(axis=-1), counts.sum(axis=-2)


def ratio(part: Indices | Matrix, whole: Indices) -> Matrix:
    """part/whole, and zero where there is nothing to count."""
    return part / np.where(whole > 0, whole, 1)


def class_recalls(counts: Indices) -> Matrix:
    """The recall of each class."""
    correct, true, _ = tallies(counts)
    return ratio(correct, true)


def class_f1s(counts: Indices) -> Matrix:
    """The F1 of each class."""
    correct, true, predicted = tallies(counts)
    return ratio(2 * correct, true + predicted)


def _macro(per_class: Matrix, occurrences: Indices) -> Vector:
    """The mean over the classes that occur."""
    return ratio(per_class.sum(axis=-1), (occurrences > 0).sum(axis=-1))


def _accuracy(counts: Indices) -> Vector:
    return ratio(counts.trace(axis1=-2, axis2=-1), counts.sum(axis=(-2, -1)))


def _precision(counts: Indices) -> Vector:
    correct, true, predicted = tallies(counts)
    return _macro(ratio(correct, predicted), true + predicted)


def _recall(counts: Indices) -> Vector:
    _, true, predicted = tallies(counts)
    return _macro(class_recalls(counts), true + predicted)


def _f1(counts: Indices) -> Vector:
    _, true, predicted = tallies(counts)
    return _macro(class_f1s(counts), true + predicted)


def _g_mean(counts: Indices) -> Vector:
    correct, true, _ = tallies(counts)
    # Roots come first, or the product of many small recalls would underflow. An absent class gives 0⁰ = 1.
    present = np.sign(true)
    return np.power(ratio(correct, true), ratio(present, present.sum(axis=-1, keepdims=True))).prod(axis=-1)


def _balanced_accuracy(counts: Indices) -> Vector:
    return _macro(class_recalls(counts), counts.sum(axis=-1))


def _mcc(counts: Indices) -> Vector:
    correct, true, predicted = (part / counts.sum(axis=(-2, -1))[..., None] for part in tallies(counts))
    # Σ p(1 − p) is exactly zero for a single class, even with weights.
    first, second = ((p * (p.sum(axis=-1, keepdims=True) - p)).sum(axis=-1) for p in (true, predicted))
    covariance = (correct - true * predicted).sum(axis=-1)
    return covariance / np.sqrt(np.where(first * second > 0, first * second, np.inf))


MEASURES: dict[str, Callable[[Indices], Vector]] = {
    "accuracy": _accuracy,
    "precision": _precision,
    "recall": _recall,
    "f1": _f1,
    "g_mean": _g_mean,
    "balanced_accuracy": _balanced_accuracy,
    "mcc": _mcc,
}
"""Each measure by name, as a function from confusion matrices (..., M, M) to scores (...)."""

REGRESSION_MEASURES: dict[str, Callable[[Vector, Matrix, Any], Vector]] = {
    "r2": r_squared,
    "rmse": lambda true, predicted, weights: np.average((predicted - true) ** 2, -1, weights) ** 0.5,
    "mae": lambda true, predicted, weights: np.average(np.abs(predicted - true), -1, weights),
}
"""The same for regression (eq. 24.8): from targets (m,), predictions (..., m) and weights to scores."""


def coded(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    sample_weight: ArrayLike | None = None,
    labels: ArrayLike | None = None,
) -> tuple[Labels, Indices, Indices, Vector | None]:
    """The classes, the true and the predicted labels as positions among them, and the weights, checked."""
    parts = [as_labels(y_true, "y_true"), as_labels(y_pred, "y_pred")]
    n = len(parts[0])
    if len(parts[1]) != n:
        raise ValueError(f"y_true has {n} labels, but y_pred has {len(parts[1])}.")
    if labels is not None:
        parts.append(as_labels(labels, "labels"))
    if len({part.dtype.kind in "biuf" for part in parts}) > 1:
        raise ValueError("Text labels cannot be compared with numbers. Give all the labels as one kind.")
    classes, codes = np.unique(np.concatenate(parts), return_inverse=True)
    if labels is not None:
        order = codes[2 * n :]
        if (wrong := np.bincount(order, minlength=len(classes)) != 1).any():
            raise ValueError(
                f"labels must name each class once, but omits or repeats {classes[wrong].tolist()}."
            )
        classes, codes = classes[order], order.argsort()[codes]
    return (
        classes,
        codes[:n],
        codes[n : 2 * n],
        None if sample_weight is None else as_weights(sample_weight, n),
    )


def confusion_matrix(y_true: ArrayLike, y_pred: ArrayLike, labels: ArrayLike | None = None) -> Indices:
    """Entry (c, c′) counts the rows of class c that were predicted to be of class c′.

    Args:
        y_true: The true labels.
        y_pred: The predicted labels.
        labels: The classes, in the order wanted; none that occurs may be left out. By default, those
            that occur, sorted.
    """
    classes, true, predicted, _ = coded(y_true, y_pred, labels=labels)
    return count_confusions(true, predicted, len(classes))


def accuracy(y_true: ArrayLike, y_pred: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
    """The fraction of the rows that are predicted correctly."""
    return _of_labels("accuracy", y_true, y_pred, sample_weight)


def precision(y_true: ArrayLike, y_pred: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
    """The fraction of a class's predictions that are correct, averaged over the classes that occur.

    A class that is never predicted counts as zero.
    """
    return _of_labels("precision", y_true, y_pred, sample_weight)


def recall(y_true: ArrayLike, y_pred: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
    """The fraction of a class's rows that are found, averaged over the classes in either argument.

    A class that occurs only in `y_pred` counts as zero.
    """
    return _of_labels("recall", y_true, y_pred, sample_weight)


def f1(y_true: ArrayLike, y_pred: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
    """The harmonic mean of a class's precision and recall, averaged over the classes in either argument."""
    return _of_labels("f1", y_true, y_pred, sample_weight)


def g_mean(y_true: ArrayLike, y_pred: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
    """The geometric mean of the recalls of the classes in `y_true`. It is zero if any class is missed."""
    return _of_labels("g_mean", y_true, y_pred, sample_weight)


def balanced_accuracy(y_true: ArrayLike, y_pred: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
    """The mean of the recalls of the classes in `y_true`."""
    return _of_labels("balanced_accuracy", y_true, y_pred, sample_weight)


def mcc(y_true: ArrayLike, y_pred: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
    """Matthews' correlation coefficient, for any number of classes. 1 is exact, and chance gives 0."""
    return _of_labels("mcc", y_true, y_pred, sample_weight)


def _of_labels(name: str, y_true: ArrayLike, y_pred: ArrayLike, sample_weight: ArrayLike | None) -> float:
    classes, true, predicted, weights = coded(y_true, y_pred, sample_weight)
    return float(MEASURES[name](count_confusions(true, predicted, len(classes), weights)))


def r2(y_true: ArrayLike, y_pred: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
    """R², the explained fraction of the variance of y. 1 is exact, and predicting the mean gives 0."""
    if np.size(y_true) == 1:
        raise ValueError("r2 needs at least two rows, since one row has no variance")
    return _of_numbers("r2", y_true, y_pred, sample_weight)


def rmse(y_true: ArrayLike, y_pred: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
    """The root mean squared error, in the units of y. Lower is better."""
    return _of_numbers("rmse", y_true, y_pred, sample_weight)


def mae(y_true: ArrayLike, y_pred: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
    """The mean absolute error, in the units of y. Lower is better."""
    return _of_numbers("mae", y_true, y_pred, sample_weight)


def _of_numbers(name: str, y_true: ArrayLike, y_pred: ArrayLike, sample_weight: ArrayLike | None) -> float:
    true, predicted = as_labels(y_true, "y_true"), as_labels(y_pred, "y_pred")
    if (n := len(true)) != len(predicted):
        raise ValueError(f"y_true has {n} values, but y_pred has {len(predicted)}.")
    weights = None if sample_weight is None else as_weights(sample_weight, n)
    return float(REGRESSION_MEASURES[name](as_targets(true, n), as_targets(predicted, n), weights))
