"""Whether a fitted model's parts fit together, so that a damaged file fails on opening and not in use."""

from itertools import pairwise
from typing import Any

import numpy as np

from twinsphere.data.encoding import Encoding
from twinsphere.errors import require
from twinsphere.evaluation.calibration import Calibrated
from twinsphere.evaluation.scaling import Standardizer
from twinsphere.evaluation.search import GridSearch
from twinsphere.evaluation.search.scoring import resolve_scoring
from twinsphere.kernels import Kernel
from twinsphere.models.base.estimator import is_precomputed
from twinsphere.models.base.model import KernelModel, Model
from twinsphere.models.base.parameters import check_parameters, whole
from twinsphere.sparse import stored

PREDICTORS = Model | GridSearch | Calibrated
MAY_BE_SPARSE = ("weights_", "dual_coef_", "basis_", "support_vectors_")


def check_fitted(model: Any) -> None:
    """Raise a ValueError unless this is a fitted model whose parameters and attributes agree."""
    require(isinstance(model, PREDICTORS | Standardizer), f"a {type(model).__name__} is not a model")
    require(model.__sklearn_is_fitted__(), "the model is not fitted")
    check_parameters(model)
    whole(1).check("n_features_in_", d := _part(model, "n_features_in_"))
    if hasattr(model, "feature_names_in_"):
        names = _array(model, "feature_names_in_", (d,), "O")
        require(all(isinstance(name, str) for name in names), "feature_names_in_ must be text")
    if isinstance(model, Standardizer):
        _array(model, "mean_", (d,))
        require((_array(model, "scale_", (d,)) > 0).all(), "scale_ must be positive")
        if hasattr(model, "centred_"):
            _part(model, "centred_", bool)
        if hasattr(model, "limits_"):
            require(np.less_equal(*_array(model, "limits_", (2, d))).all(), "limits_ must be in order")
    elif isinstance(model, GridSearch):
        _check_search(model)
    elif isinstance(model, Calibrated):
        _check_calibration(model)
    else:
        _check_functions(model, _count_functions(model))


def check_encoding(encoding: Any, model: Any) -> None:
    """Raise a ValueError unless the encoding is None or gives the features that the model takes."""
    if encoding is not None:
        require(isinstance(encoding, Encoding), "encoding must be the `encoding` of what read_table returned")
        count, wanted = len(Encoding.from_dict(encoding.to_dict()).feature_names), model.n_features_in_
        require(count == wanted, f"the encoding gives {count} features, but the model takes {wanted}")


def _part(model: Any, name: str, kind: Any = object) -> Any:
    require(name in vars(model), f"{name} is missing")
    require(isinstance(value := vars(model)[name], kind), f"{name} cannot be a {type(value).__name__}")
    return value


def _array(model: Any, name: str, shape: tuple[int | None, ...], kinds: str = "f") -> Any:
    """The attribute, after checking its kind of element and its shape, in which None is any length."""
    array = _part(model, name)
    is_compressed = name in MAY_BE_SPARSE and hasattr(array, "indptr")
    require(is_compressed or isinstance(array, np.ndarray), f"{name} must be an array")
    fits = array.ndim == len(shape) and all(n in (None, m) for n, m in zip(shape, array.shape))
    require(fits, f"{name} has the shape {array.shape}, not {str(shape).replace('None', 'any')}")
    require(array.dtype.kind in kinds, f"{name} cannot be of type {array.dtype}")
    if kinds == "f":
        require(array.dtype == float, f"{name} cannot be of type {array.dtype}")
        may_have_gaps = name in ("scores_", "fold_scores_", "limits_")
        require(may_have_gaps or np.isfinite(stored(array)).all(), f"{name} is not finite")
    return array


def _count_functions(model: Model) -> int:
    """How many functions the decision rule expects."""
    if model.task == "regression":
        return len(model.function_classes(0))
    labels = _array(model, "classes_", (None,), "biufUSMmO").tolist()
    require(2 <= len(labels) <= Model.max_classes, f"classes_ must hold from 2 to {Model.max_classes} labels")
    require(all(a < b for a, b in pairwise(labels)), "classes_ must be distinct and in order")
    require(not model.detects_novelty or labels == [-1, 1], "a detector's classes_ must be -1 and 1")
    owners = model.function_classes(len(labels))
    require(set(owners) <= {None, *range(len(labels))}, "a function belongs to no class")
    return len(owners)


def _check_functions(model: Model, count: int) -> None:
    kernel, d = _part(model, "kernel_", Kernel), _part(model, "n_features_in_")
    check_parameters(KernelModel(kernel=kernel.function, degree=kernel.degree, coef0=kernel.coef0))
    floats = isinstance(kernel.sigma, float) and isinstance(kernel.coef0, float)
    require(floats and 0 < kernel.sigma < 1e100 and kernel.degree < 2**63, "kernel_ is out of range")
    _array(model, "origin_", (d,))
    if kernel.is_linear:
        _part(model, "basis_", type(None))
    require(kernel.is_precomputed == is_precomputed(model), "kernel_ does not match the parameter kernel")
    width = 1 if kernel.is_precomputed else d
    size = d if kernel.is_linear else _array(model, "basis_", (None, width)).shape[0]
    if kernel.is_precomputed:
        require(np.isin(model.basis_, np.arange(d)).all(), "basis_ must hold the numbers of training rows")
    _array(model, "weights_", (size, count))
    _array(model, "intercept_", (count,))
    scales = _array(model, "scales_", (count,))
    require(model.has_spheres or (scales > 0).all(), "scales_ must be positive")
    _part(model, "n_landmarks_", int | None)
    if any(hasattr(model, name) for name in ("support_", "support_vectors_", "dual_coef_")):
        n = len(_array(model, "support_", (None,), "i"))
        _array(model, "support_vectors_", (n, width))
        _array(model, "dual_coef_", (count, n))
    if hasattr(model, "duality_gap_"):
        _part(model, "duality_gap_", float | int)


def _check_calibration(model: Calibrated) -> None:
    check_fitted(inner := _part(model, "estimator_", type(model.model)))
    require(inner.n_features_in_ == model.n_features_in_, "its parts differ in n_features_in_")
    require(np.array_equal(_part(model, "classes_", np.ndarray), inner.classes_), "classes_ differ")
    require(np.isfinite(_part(model, "slope_", float)), "slope_ is not finite")
    _array(model, "offsets_", (len(model.classes_),))


def _check_search(search: GridSearch) -> None:
    resolve_scoring(search.scoring, search.model)
    require(isinstance(search.model, PREDICTORS), "a search's model must be a model")
    best = _part(search, "best_estimator_", type(search.model))
    scaler = _part(search, "standardizer_", Standardizer if search.scales else type(None))
    d = _part(search, "n_features_in_")
    if hasattr(search, "kernel_columns_"):
        columns = _array(search, "kernel_columns_", (None,), "i")
        require(
            ((columns >= 0) & (columns < d)).all(), "kernel_columns_ must hold the numbers of training rows"
        )
        d = len(columns)
    for part in [best] if scaler is None else [best, scaler]:
        check_fitted(part)
        require(part.n_features_in_ == d, "its parts differ in n_features_in_")
    if search.task != "regression":
        require(np.array_equal(_part(search, "classes_", np.ndarray), best.classes_), "classes_ differ")
    grid = _part(search, "grid_", dict)
    lists = all(
        isinstance(name, str) and isinstance(values, list) and values for name, values in grid.items()
    )
    require(lists, "grid_ must hold lists of values")
    shape = tuple(map(len, grid.values()))
    _array(search, "scores_", shape)
    require(_array(search, "fold_scores_", (*shape, None)).size, "fold_scores_ is empty")
    require(list(_part(search, "best_params_", dict)) == list(grid), "best_params_ does not match grid_")
    _part(search, "best_score_", float)
