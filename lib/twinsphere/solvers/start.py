"""A feasible first point for the solvers of chapters 2 and 31."""

import numpy as np

from twinsphere.arrays import Vector
from twinsphere.solvers.problem import QP


def feasible_start(qp: QP, start: Vector | None = None) -> Vector:
    """A feasible copy of `start`, or of zero, with few entries changed. Bounds may be infinite.

    The point is clipped to the box. To meet an equality constraint, its variables are then moved to their
    bounds one after another, in a scattered order, so zero becomes (1, 0, …, 0) if the sum is 1 and the
    bounds allow it.
    """
    guess = np.zeros(len(qp.linear)) if start is None else np.asarray(start, dtype=float)
    if guess.shape != qp.linear.shape or not np.isfinite(guess).all():
        raise ValueError(f"start must hold {len(qp.linear)} finite numbers, one for each variable.")
    x = np.minimum(np.maximum(guess, qp.lower), qp.upper)
    for group, total in qp.sums():
        part = x[group]
        # Less than this is rounding error, and must not make a variable look free of its bound.
        missing, rounding = total - part.sum(), 1e-13 * (abs(total) + np.abs(part).sum())
        if abs(missing) <= rounding:
            continue
        bound = (qp.upper if missing > 0 else qp.lower)[group]
        order = np.argsort(spread(len(part)))
        filled = np.abs(bound - part)[order].cumsum()
        if filled[-1] < abs(missing) - 1e4 * rounding:
            raise ValueError(f"The program is infeasible: no point within the bounds sums to {total:g}.")
        whole = int(np.searchsorted(filled, abs(missing) + rounding))
        part[order[:whole]] = bound[order[:whole]]
        if whole < len(part) and abs(total - part.sum()) > rounding:
            part[order[whole]] += total - part.sum()
    return x


def spread(n: int) -> Vector:
    """n numbers scattered evenly over [0, 1), by steps of the golden ratio. Rows often come sorted."""
    return np.arange(n, dtype=np.float64) * 0.6180339887498949 % 1.0
