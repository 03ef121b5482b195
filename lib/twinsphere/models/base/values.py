"""The values of fitted functions at new rows, and what a fit keeps of its functions."""

from typing import Any

import numpy as np

from twinsphere.arrays import Matrix, Vector
from twinsphere.kernels import HAS_WIDTH, Kernel
from twinsphere.primal.function import Function, side_by_side
from twinsphere.solvers.problem import DEFAULT_TOL
from twinsphere.sparse import dense


class Queries:
    """Rows at which functions are evaluated.

    A value that is zero but for rounding comes out as exactly zero. Support vectors lie on a sphere's
    surface, and symmetric data put rows on a boundary, so otherwise rounding would choose their labels.
    """

    def __init__(self, X: Matrix, kernel: Kernel, origin: Vector | None) -> None:
        """`origin` is given for spheres, whose functions contain −k(x, x), measured from there."""
        self.linear = kernel.is_linear
        self.size = abs(X).T if self.linear else kernel.sizes(X)
        self.own_term = None if origin is None else kernel.diagonal(X, origin)

    def values(self, products: Matrix, weights: Any, bias: Vector) -> Matrix:
        """The functions' values, a row for each function, from their terms K(X, basis) @ weights."""
        values = np.add(dense(products).T, bias[:, None], order="C")
        if self.own_term is not None:
            values -= self.own_term
        size = (
            dense(abs(weights).T @ self.size)
            if self.linear
            else abs(weights).sum(axis=0)[:, None] * self.size
        )
        values[np.abs(values) <= 1e-12 * (size + np.abs(bias)[:, None])] = 0.0
        return values


def fitted_attributes(functions: list[Function]) -> dict[str, Any]:
    """The attributes that `Model` describes. Rows are put back in the user's order."""
    space = functions[0].space
    data, linear = space.data, space.kernel.is_linear
    # Points that are not training rows are numbered after them all.
    numbers = np.append(data.order, data.order.max() + 1 + np.arange(data.n_points - data.n_rows))
    by_number = np.argsort(numbers)

    def points(used: Any) -> Matrix:
        return data.X[by_number[numbers.searchsorted(used, sorter=by_number)]]

    columns = [(f.basis if linear else numbers[f.basis], f.weights) for f in functions]
    used, weights = side_by_side(columns, functions[0].basis if linear else None)
    found = {
        "kernel_": space.kernel,
        "origin_": space.origin,
        "basis_": None if linear else points(used),
        "weights_": weights,
        "intercept_": np.array([f.bias for f in functions], dtype=float),
        "scales_": np.array([f.scale for f in functions], dtype=float),
        "n_landmarks_": None if space.landmarks is None else len(space.landmarks),
    }
    if data.kernel_matrix is not None:
        found |= {"kernel_": Kernel("precomputed"), "origin_": np.zeros(len(data.kernel_matrix.numbers))}
    if any(len(f.rows) for f in functions):
        own = [f.rows < data.n_rows for f in functions]
        support, dual = side_by_side([(numbers[f.rows[m]], f.multipliers[m]) for f, m in zip(functions, own)])
        found |= {"support_": support, "support_vectors_": points(support), "dual_coef_": dual.T}
    return found


def summary(model: Any) -> dict[str, Any]:
    """What a notebook shows of those attributes. None leaves a line out."""
    function, gap = model.kernel_.function, getattr(model, "duality_gap_", None)
    return {
        "Classes": None if model.task == "regression" else model.classes_.tolist(),
        "Features": model.n_features_in_,
        "Kernel": getattr(function, "__name__", function),
        "Width σ": model.kernel_.sigma if function in HAS_WIDTH else None,
        "Functions": len(model.intercept_),
        "Support vectors": len(model.support_) if hasattr(model, "support_") else None,
        "Landmarks": model.n_landmarks_,
        "Duality gap": gap if gap is None or gap > DEFAULT_TOL else f"at most {DEFAULT_TOL:g}",
    }
