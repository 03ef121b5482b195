"""Checks of the arrays that users pass in. Where scikit-learn has a standard wording, it is kept."""

from numbers import Real
from typing import Any

import numpy as np

from twinsphere.arrays import Indices, Labels, Matrix, Vector
from twinsphere.models.base.estimator import is_precomputed
from twinsphere.sparse import as_rows, is_sparse, row_numbers, stored

LARGEST_VALUE = 1e50


def as_features(X: Any, allow_missing: bool = False) -> Matrix:
    """X as a matrix of finite floats, sparse if X is. With `allow_missing`, NaN may mark a missing value."""
    array: Any = X.to_numpy(na_value=np.nan) if hasattr(X, "isna") and X.isna().to_numpy().any() else X
    try:
        if np.ma.isMaskedArray(array):
            array = np.ma.filled(array.astype(float), np.nan)
        array = array if is_sparse(array) else np.asarray(array)
    except ValueError:
        raise ValueError("X must be a table of numbers, whose rows all have the same length") from None
    if array.dtype.kind in "mM":  # NumPy would count them in a hidden unit, and a missing one as −9·10¹⁸
        raise ValueError("X must hold numbers, not dates or durations: convert them first")
    if array.dtype.kind == "c":
        raise ValueError("Complex data not supported")
    try:
        array = array if is_sparse(array) else np.asarray(array, dtype=float, order="C")
    except ValueError as error:
        raise ValueError(
            f"X must hold numbers ({error}); read_table turns text into indicator columns"
        ) from None
    except TypeError as error:  # dates and other objects, for which scikit-learn expects a TypeError
        raise TypeError(f"X must hold numbers ({error})") from None
    if array.shape[:1] == (0,):
        raise ValueError("X is empty: it has no rows (0 samples)")
    if array.ndim != 2:
        raise ValueError(
            f"X must be 2-dimensional, with a row for each sample, not of shape {array.shape}. "
            "Reshape your data with X.reshape(-1, 1) for one feature, or X.reshape(1, -1) for one sample"
        )
    if array.shape[1] == 0:
        raise ValueError(f"X has 0 feature(s) (shape={array.shape}) while a minimum of 1 is required.")
    cells = stored(array := as_rows(array))
    if cells.size and not -LARGEST_VALUE <= cells.min() <= cells.max() <= LARGEST_VALUE:
        bad = np.abs(cells) > LARGEST_VALUE if allow_missing else ~(np.abs(cells) <= LARGEST_VALUE)
        if bad.any():
            at = np.argwhere(bad)[0]
            row, column = (row_numbers(array)[at[0]], array.indices[at[0]]) if is_sparse(array) else at
            value, place = array[row, column], f"in row {row}, column {column}"
            if np.isnan(value):
                raise ValueError(
                    f"X has NaN {place}: fill missing values first, as GridSearch and Standardizer do"
                )
            raise ValueError(f"X has infinity or a value beyond {LARGEST_VALUE:g} {place}: {value}")
    return array


def remember_columns(model: Any, X: Any, features: Matrix) -> None:
    """Record on a model how many columns it was fitted on, and their names if X is a data frame."""
    model.n_features_in_ = features.shape[1]
    if (names := column_names(X)) is not None:
        model.feature_names_in_ = np.array(names, dtype=object)


def features_like_training(model: Any, X: Any, allow_missing: bool = False) -> Matrix:
    """X as a matrix, after checking that it has the columns that the model was fitted on."""
    model._check_fitted()
    names, expected = column_names(X), getattr(model, "feature_names_in_", None)
    if names is not None and expected is not None and names != list(expected):
        raise ValueError(
            f"X has the columns {names}, but the model was fitted on {list(expected)}, in that order"
        )
    features = as_features(X, allow_missing)
    if features.shape[1] != model.n_features_in_:
        need = "the number of columns must match the training data"
        if is_precomputed(model):
            need = "with kernel='precomputed', it needs a column for each training row"
        raise ValueError(
            f"X has {features.shape[1]} features, but {type(model).__name__} is expecting "
            f"{model.n_features_in_} features as input: {need}"
        )
    return features


def column_names(X: Any) -> list[str] | None:
    """A data frame's column names, if they are all text."""
    names = list(getattr(X, "columns", []))
    return names if names and all(isinstance(name, str) for name in names) else None


def as_labels(values: Any, name: str) -> Labels:
    """One label for each row, as an array of numbers or of strings. `name` is for error messages."""
    labels = np.asarray(values)
    if labels.ndim == 2 and labels.shape[1] == 1:
        labels = labels[:, 0]
    if labels.ndim != 1 or not len(labels):
        raise ValueError(f"{name} must be a non-empty list of labels, but its shape is {labels.shape}.")
    # NumPy would quietly turn a NaN or a number among strings into one more string.
    if labels.dtype == object or (labels.dtype.kind == "U" and not isinstance(values, np.ndarray)):
        items = np.asarray(values, dtype=object).ravel().tolist()
        kinds = {
            Real if issubclass(kind, Real) else str if issubclass(kind, str) else kind
            for kind in set(map(type, items))
        }
        if len(kinds) > 1 or items[0] is None:
            raise ValueError(f"Unknown label type: {name} has a missing label, or mixes text and numbers.")
        labels = np.array(items)
    if labels.dtype.kind == "f" and not np.isfinite(labels).all():
        raise ValueError(f"{name} has a missing label (NaN or infinity).")
    return labels


def encode_labels(y: Any, n_rows: int) -> tuple[Labels, Indices]:
    """The distinct labels in sorted order, and each row's position among them."""
    if y is None:
        raise ValueError("this model requires y to be passed, but the target y is None")
    labels = as_labels(y, "y")
    if len(labels) != n_rows:
        raise ValueError(f"y must hold one label for each of the {n_rows} rows of X, not {len(labels)}")
    _, first, codes = np.unique(labels, return_index=True, return_inverse=True)
    classes = np.asarray(y).ravel()[first]  # the caller's own objects, in the caller's kind of array
    if classes.dtype.kind == "f" and len(classes) > max(8, n_rows / 2) and (classes % 1).any():
        raise ValueError(
            f"Unknown label type: y looks continuous, with {len(classes)} values in {n_rows} rows"
        )
    return classes, codes


def as_targets(y: Any, n_rows: int) -> Vector:
    """One finite number for each row, as a regressor needs."""
    if y is None:
        raise ValueError("this model requires y to be passed, but the target y is None")
    labels = as_labels(y, "y")
    if labels.dtype.kind not in "biuf":
        raise ValueError(f"a regressor needs y to hold numbers, such as 2.5, but it holds {labels[0]!s}")
    labels = labels.astype(float)
    if abs(largest := labels[np.abs(labels).argmax()]) > LARGEST_VALUE:
        raise ValueError(f"y must hold numbers within ±{LARGEST_VALUE:g}, but it holds {largest:g}")
    if len(labels) != n_rows:
        raise ValueError(f"y must hold one number for each of the {n_rows} rows of X, not {len(labels)}")
    return labels


def as_weights(sample_weight: Any, n_rows: int) -> Vector:
    """One finite weight ≥ 0 for each row."""
    try:
        weights = np.asarray(sample_weight, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"sample_weight must hold one number for each row ({error})") from None
    if weights.shape != (n_rows,):
        raise ValueError(f"sample_weight must have shape {(n_rows,)}, not {weights.shape}")
    if not 0 <= weights.min() <= weights.max() <= LARGEST_VALUE:
        raise ValueError("sample_weight must be finite and not negative")
    if not weights.any():
        raise ValueError("every sample_weight is zero: no class has any rows")
    return weights
