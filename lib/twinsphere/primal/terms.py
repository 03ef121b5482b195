"""The terms of a primal problem in the function f. Terms add, and scale by a number.

Every loss is the maximum of β(t − f) − sβ²/2 over lower ≤ β ≤ upper, and so is stated by these four things.
Each is summed over its rows. `weights`, and any target, may hold one number for each row.
"""

from math import inf
from typing import Any

import numpy as np

from twinsphere.primal.batch import all_values, as_columns, extremes, shape_of
from twinsphere.primal.dual import check_norm
from twinsphere.primal.problem import Loss, Problem, Regulariser
from twinsphere.primal.rows import Rows


def squares(rows: Rows, target: Any = 0.0, weights: Any = None) -> Problem:
    """Σ ½(f − target)², which keeps f near the target."""
    return _loss(rows, target, -inf, inf, True, weights)


def hinge(
    rows: Rows,
    at_least: Any = None,
    at_most: Any = None,
    tau: Any = 0.0,
    squared: bool = False,
    weights: Any = None,
) -> Problem:
    """Σ max(0, u), the hinge loss. u is the amount by which f is below `at_least`, or above `at_most`.

    Args:
        rows: The rows.
        at_least: The target t in u = t − f. Give this or `at_most`.
        at_most: The target t in u = f − t.
        tau: τ ≥ −1. The loss becomes the pinball loss max(u, −τu).
        squared: The loss becomes ½ max(0, u)².
        weights: A factor ≥ 0 for each row.
    """
    if (at_least is None) == (at_most is None):
        raise ValueError("hinge needs one of at_least and at_most; for both, add two hinges")
    least, greatest = extremes(tau)
    if not -1 <= least <= greatest < inf:
        raise ValueError(f"tau must be a number >= -1, or the loss is not convex; it is {tau!r}")
    if squared and (least or greatest):
        raise ValueError("a hinge is either squared or has a tau; add two squared hinges for both sides")
    steep = inf if squared else 1.0
    if at_most is None:
        return _loss(rows, at_least, 0.0 - tau, steep, bool(squared), weights)
    return _loss(rows, at_most, -steep, tau, bool(squared), weights)


def tube(rows: Rows, target: Any, width: Any, weights: Any = None) -> Problem:
    """Σ max(0, |f − target| − width), the ε-insensitive loss. It is two hinges."""
    if not extremes(width)[0] >= 0:
        raise ValueError(f"a tube's width must be >= 0, not {width!r}")
    below, above = np.subtract(target, width), np.add(target, width)
    return hinge(rows, at_least=below, weights=weights) + hinge(rows, at_most=above, weights=weights)


def linear(rows: Rows, weights: Any = None) -> Problem:
    """Σ f. Subtract it to favour a large f. It is the only term whose factor may be negative."""
    beta = -1.0  # one object as both bounds marks a multiplier as fixed
    return _loss(rows, 0.0, beta, beta, False, weights)


def regulariser(norm: str | None = None, bias: bool = True) -> Problem:
    """½(‖v‖² + b²) for f = K(x, E)v + b, where E holds the training rows of all the terms.

    Args:
        norm: "coefficients" for ‖v‖², or "feature" for ‖w‖² = vᵀK(E, E)v. With the linear kernel they are
            the same. The default is a plane model's `norm`, and "coefficients" in any other model.
        bias: False leaves b free.
    """
    if norm is not None:
        check_norm(norm)
    return Problem((), (Regulariser(norm, bool(bias)),))


def _loss(rows: Rows, target: Any, lower: Any, upper: Any, is_squared: bool, weights: Any) -> Problem:
    if not isinstance(rows, Rows):
        raise TypeError(
            f"a loss takes the rows that the model was given, such as `near`, not a {type(rows).__name__}; "
            "use rows[mask] for some of them, and rows.at(points) for other points"
        )
    if type(target) not in (float, int) or not -inf < target < inf:
        target = target if shape_of(target) else np.asarray(target, dtype=float)
        is_flat = shape_of(target) or target.ndim <= 1
        if not is_flat or len(as_columns(target, shape_of(target))) not in (1, len(rows)):
            raise ValueError(f"a target must be a number, or one for each of the {len(rows)} rows")
        if not np.isfinite(all_values(target)).all():
            raise ValueError("a target must be finite")
    if weights is not None:
        weights = np.asarray(weights, dtype=float)
        if weights.shape != (len(rows),) or not ((weights >= 0) & (weights < inf)).all():
            raise ValueError(f"weights must hold one finite number >= 0 for each of the {len(rows)} rows")
    return Problem((Loss(rows, target, lower, upper, is_squared, weights),), ())
