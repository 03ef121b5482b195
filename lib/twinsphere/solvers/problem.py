"""The quadratic program that the margin, sphere and plane models share, and how to certify an answer.

Chapter 2 derives it all. Its α is `x` in the code, its q is `linear`, and its Lagrange multipliers λ are
`levels`.
"""

from dataclasses import dataclass
from math import isfinite

import numpy as np

from twinsphere.arrays import EPSILON, Indices, Matrix, Vector
from twinsphere.solvers.hessians import Hessian

DEFAULT_TOL = 1e-8


@dataclass(slots=True)
class QP:
    """A quadratic program with bound constraints, and up to two equality constraints on sums (eq. 2.12).

        min ½αᵀHα − qᵀα + constant
        subject to lower ≤ α ≤ upper

    In the code α is `x`.

    Attributes:
        hessian: H, positive semi-definite. Wrap a plain matrix in `Dense`.
        linear: q.
        lower: The lower bounds. One may be infinite where `convexity` is positive.
        upper: The upper bounds, likewise.
        totals: Nothing; or the sum of all α; or the sums of `x[:split]` and of `x[split:]`.
        split: Where the second sum starts, if there are two.
        constant: It moves no optimum, but the relative gap depends on it.
        squared_norm: The objective is a squared length, so a value of zero is optimal.
        convexity: A diagonal that H contains, so that H − diag(convexity) is still positive semi-definite.
    """

    hessian: Hessian
    linear: Vector
    lower: Vector
    upper: Vector
    totals: tuple[float, ...] = ()
    split: int = 0
    constant: float = 0.0
    squared_norm: bool = False
    convexity: Vector | None = None

    def sums(self) -> list[tuple[slice, float]]:
        """Each equality constraint, as the variables of its sum and their total."""
        if len(self.totals) == 2:
            return [(slice(0, self.split), self.totals[0]), (slice(self.split, None), self.totals[1])]
        return [(slice(None), total) for total in self.totals]

    def widths(self) -> Vector:
        """How far each variable can move: across its box, or as far as a unit slope pushes it."""
        widths = self.upper - self.lower
        if self.convexity is not None:
            np.divide(1.0, self.convexity, out=widths, where=np.isinf(widths))
        return widths

    def gradient(self, x: Vector) -> Vector:
        """g = Hα − q (eq. 2.13)."""
        return self.hessian.times(x) - self.linear

    def objective(self, points: Matrix) -> Vector:
        """The value at one point, or at each row of a matrix."""
        return np.vecdot(0.5 * self.hessian.times(points.T).T - self.linear, points) + self.constant

    def value(self, x: Vector, gradient: Vector) -> float:
        """The objective at a point whose gradient is known."""
        return 0.5 * float(x @ (gradient - self.linear)) + self.constant

    def restrict(self, chosen: Indices, x: Vector, gradient: Vector) -> "QP":
        """The smaller program in the variables `chosen`, with the others held where they are (eq. 31.4)."""
        hessian, own = self.hessian.restrict(chosen), x[chosen]
        split = int(np.searchsorted(chosen, self.split))
        linear = hessian.times(own) - gradient[chosen]
        smaller = QP(hessian, linear, self.lower[chosen], self.upper[chosen], self.totals, split)
        smaller.totals = tuple(float(own[group].sum()) for group, _ in smaller.sums())
        smaller.constant = self.value(x, gradient) - smaller.value(own, gradient[chosen])
        smaller.squared_norm = self.squared_norm
        smaller.convexity = None if self.convexity is None else self.convexity[chosen]
        return smaller

    def project(self, points: Matrix) -> Matrix:
        """The feasible point nearest to one point, or to each row of a matrix."""
        if not self.totals:
            return np.minimum(np.maximum(points, self.lower), self.upper)
        parts = [
            project_onto_sum(points[..., group], self.lower[group], self.upper[group], total)
            for group, total in self.sums()
        ]
        return np.concatenate(parts, axis=-1)


def project_onto_sum(points: Matrix, lower: Vector, upper: Vector, total: float) -> Matrix:
    """clip(point + shift), with the shift for which it sums to `total`."""
    # The sum is piecewise linear in the shift. Its slope goes up by one where a variable leaves its
    # lower bound, and down by one where a variable reaches its upper bound.
    knots = np.concatenate([lower - points, upper - points], axis=-1)
    order = knots.argsort(axis=-1)
    knots = np.take_along_axis(knots, order, axis=-1)
    slopes = np.where(order < len(lower), 1.0, -1.0).cumsum(axis=-1)[..., :-1]
    rises = slopes * np.diff(knots, axis=-1)
    last = (rises.cumsum(axis=-1)[..., :-1] < total - lower.sum()).sum(axis=-1, keepdims=True)
    knot, slope = np.take_along_axis(knots, last, axis=-1), np.take_along_axis(slopes, last, axis=-1)
    missing = total - np.clip(points + knot, lower, upper).sum(axis=-1, keepdims=True)
    return np.clip(points + (knot + missing / np.maximum(slope, 1.0)), lower, upper)


@dataclass(slots=True)
class Solution:
    """A feasible point, with the evidence of how good it is.

    Attributes:
        x: The point α.
        objective: ½αᵀHα − qᵀα + constant. A model's dual value is minus this.
        levels: For each equality constraint, its Lagrange multiplier λ: the gradient on its free variables
            (eq. 2.14).
        gap: The relative duality gap, (primal − dual)/|primal| (eq. 2.16).
        converged: Whether the gap is within the tolerance, or is as small as rounding lets it be.
        steps: How many steps, sweeps or generations the solver took.
    """

    x: Vector
    objective: float
    levels: tuple[float, ...]
    gap: float
    converged: bool
    steps: int = 0


def equality_multiplier(gradient: Vector, x: Vector, lower: Vector, upper: Vector) -> float:
    """λ of an equality constraint: the middle of the interval that the KKT conditions allow (eq. 2.14).

    With a free variable the interval is a single point. If one end is open, the other is taken.
    """
    low = float(gradient.max(where=x > lower, initial=-np.inf))
    high = float(gradient.min(where=x < upper, initial=np.inf))
    if isfinite(low) and isfinite(high):
        return (low + high) / 2
    return low if isfinite(low) else high if isfinite(high) else 0.0


def reduced_gradient(qp: QP, x: Vector, gradient: Vector) -> tuple[Vector, tuple[float, ...]]:
    """The gradient minus the equality constraints' multipliers, g − λ, and those multipliers (eq. 2.14).

    At the optimum it is zero on free variables, ≥ 0 at a lower bound and ≤ 0 at an upper bound.
    """
    if not qp.totals:
        return gradient, ()
    reduced, levels = gradient.copy(), []
    for group, _ in qp.sums():
        levels.append(equality_multiplier(gradient[group], x[group], qp.lower[group], qp.upper[group]))
        reduced[group] -= levels[-1]
    return reduced, tuple(levels)


def rounding_noise(x: Vector, curvature: float, largest_linear: float) -> float:
    """How far rounding alone can move an entry of Hα − q, where `curvature` is the largest entry of H."""
    return 4 * EPSILON * (curvature * float(np.abs(x).sum()) + largest_linear)


def certify(
    qp: QP, x: Vector, gradient: Vector, tol: float, curvature: float = 0.0, steps: int = 0
) -> Solution:
    """Measure a feasible point by its duality gap (eqs. 2.15 and 2.16).

    Args:
        qp: The program.
        x: A feasible point.
        gradient: Hα − q.
        tol: The relative gap that counts as converged.
        curvature: The largest entry of H, which sets the size of rounding errors.
        steps: The solver's count of steps, to be recorded.
    """
    reduced, levels = reduced_gradient(qp, x, gradient)
    # Primal minus dual is the sum of the complementarity products: slope times room to move downhill.
    room = x - np.where(reduced > 0, qp.lower, qp.upper)
    if qp.convexity is not None:  # with no bound, the curvature limits what a move can gain
        np.divide(reduced, 2 * qp.convexity, out=room, where=np.isinf(room))
    gap = float(reduced @ room)
    objective = qp.value(x, gradient)
    primal = abs(gap - objective)
    relative = gap / primal if primal > 0 else float(gap > 0)
    if relative <= tol:
        return Solution(x, objective, levels, relative, True, steps)

    largest_linear = float(np.abs(qp.linear).max())
    noise = rounding_noise(x, curvature, largest_linear)
    if is_zero_optimum(qp, x, objective, noise):
        return Solution(x, objective, levels, 0.0, True, steps)  # not one rounding error over another
    # Rounding error explains a violation only if it is small relative to the data of the problem.
    violation = float(np.abs(reduced).max(where=room != 0, initial=0.0))
    converged = violation <= 8 * noise and (noise <= 1e-6 * largest_linear or largest_linear == 0)
    if converged and primal > 0:
        # What is left is rounding error times the room to a bound, which a huge C would magnify.
        relative = float(np.abs(reduced) @ np.minimum(np.abs(room), np.abs(x).max())) / primal
    return Solution(x, objective, levels, relative, converged, steps)


def is_zero_optimum(qp: QP, x: Vector, objective: float, noise: float) -> bool:
    """Whether the objective cannot be negative, and is zero but for rounding. That proves it optimal."""
    if not qp.squared_norm and (qp.constant or qp.linear.any()):
        return False
    mass = float(np.abs(x).sum())
    vanished = not qp.linear.any() and mass <= EPSILON**2 * qp.widths().max()
    return bool(vanished or abs(objective) <= 8 * noise * mass + 32 * EPSILON * abs(qp.constant))
