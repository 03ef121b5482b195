"""The safe stage of the exact solver: the proximal point method (chapter 31).

Add (μ/2)‖α − anchor‖² to the objective (eq. 31.2). That problem's primal has its hinges rounded off, so it
is smooth and convex, and Newton's method with a line search minimises it from any start, however
singular H is. Moving the anchor to the minimiser and lowering μ leads to the optimum of the QP.
"""

from dataclasses import dataclass

import numpy as np

from twinsphere.arrays import Vector
from twinsphere.solvers.newton import NewtonSystem, moved
from twinsphere.solvers.problem import QP, Solution, certify, reduced_gradient
from twinsphere.solvers.start import feasible_start

MAX_ANCHORS = 80
MAX_NEWTON_STEPS = 40


@dataclass(slots=True)
class Primal:
    """A point of the smoothed primal: the coefficients `y` of w (not labels), and the biases."""

    y: Vector
    gradient: Vector
    levels: Vector
    steps: int = 0


def smooth(qp: QP, system: NewtonSystem, x: Vector, tol: float) -> Solution:
    """Solve the QP from the feasible point `x`, or return the best point that was found."""
    gradient = qp.gradient(x)
    best = certify(qp, x, gradient, tol, system.curvature)
    reduced, levels = reduced_gradient(qp, x, gradient)
    # Start where the worst violation would move a variable by a typical multiplier.
    movable = x != np.where(reduced > 0, qp.lower, qp.upper)
    violation = np.abs(reduced).max(where=movable, initial=0.0)
    least_mu = 1e-14 * system.curvature
    mu = violation / (np.abs(x).max() or qp.widths().max() or 1.0)
    point, anchor = Primal(x, gradient, np.array(levels)), x
    for number in range(MAX_ANCHORS):
        if best.converged:
            break
        mu, steps_before = max(mu, least_mu), point.steps
        try:
            # The method converges if the errors allowed at successive anchors have a finite sum.
            anchor, feasible = minimise_smoothed(qp, system, point, anchor, mu, laxity=0.5 * 0.8**number)
        except np.linalg.LinAlgError:
            least_mu = 10 * mu  # H is indefinite at this scale
            continue
        if feasible is None and number >= 10:
            # Among thousands of free variables, a Newton step may always take one out of the box.
            feasible = feasible_start(qp, anchor)
        if feasible is not None:
            found = certify(qp, feasible, qp.gradient(feasible), tol, system.curvature, point.steps)
            if found.converged or found.objective <= best.objective:
                best = found
        # Once the free variables have settled one step suffices, and μ can fall fast.
        steps = point.steps - steps_before
        if steps == MAX_NEWTON_STEPS:
            mu *= 4  # it had fallen too far
        else:
            mu /= 20 if steps == 1 and feasible is anchor else 4
    return best


def minimise_smoothed(
    qp: QP, system: NewtonSystem, point: Primal, anchor: Vector, mu: float, laxity: float
) -> tuple[Vector, Vector | None]:
    """Move `point` by Newton steps. Return the next anchor, and a feasible point if one was met."""
    lower, upper, feasible = qp.lower, qp.upper, None
    for _ in range(MAX_NEWTON_STEPS):
        point.steps += 1
        unclipped = anchor - system.reduced(point.gradient, point.levels) / mu
        x = np.minimum(np.maximum(unclipped, lower), upper)
        is_free = x == unclipped
        for number, excess in system.free_one_in_each_sum(qp, x, x - unclipped, is_free):
            point.levels[number] += mu * excess
            unclipped[system.groups[number]] += excess
        free = is_free.nonzero()[0]
        direction = x - point.y
        move, change = system.step(x, free, qp.hessian.times(direction)[free], mu)
        direction[free] += move
        curved = qp.hessian.times(direction)
        offset = float(point.y @ curved - change @ system.totals)
        line = Line(qp, unclipped, system.reduced(curved, change), mu, offset, float(direction @ curved))

        target = moved(qp, x, free, move)
        if not np.count_nonzero((target < lower) | (target > upper)) and system.meets_sums(target):
            feasible = target
            # If no variable wants to leave its bound either, the quadratic model was the function itself.
            if not np.count_nonzero((line.multipliers(1.0) != x) & ~is_free):
                point.y, point.gradient, point.levels = target, qp.gradient(target), point.levels + change
                return target, target

        descent = offset - float(line.rate @ x)
        length = line.minimise(descent)
        point.y = point.y + length * direction
        point.gradient = point.gradient + length * curved
        point.levels = point.levels + length * change
        # There is no need to be much more exact than the anchor is about to move.
        if -descent <= laxity * mu * float((x - anchor) @ (x - anchor)):
            break
    return line.multipliers(length), feasible


@dataclass(slots=True)
class Line:
    """The smoothed primal along a Newton direction. Its slope is piecewise linear and rising."""

    qp: QP
    unclipped: Vector
    rate: Vector
    mu: float
    offset: float
    curvature: float

    def multipliers(self, length: float) -> Vector:
        """α at this length along the line (eq. 31.3)."""
        return np.minimum(
            np.maximum(self.unclipped - length / self.mu * self.rate, self.qp.lower), self.qp.upper
        )

    def slope(self, length: float) -> float:
        return self.offset + length * self.curvature - float(self.rate @ self.multipliers(length))

    def minimise(self, descent: float) -> float:
        """A length in [0, 1] at which the slope has fallen to a twentieth, by false position."""
        short, long, below, above = 0.0, 1.0, descent, self.slope(1.0)
        if below >= 0 or above <= 0:
            return float(above <= 0)
        for _ in range(60):
            length = (short * above - long * below) / (above - below)
            slope = self.slope(length)
            if abs(slope) <= -0.05 * descent:
                break
            # Halving the far end's slope makes that end move too (the Illinois rule).
            if slope > 0:
                long, above, below = length, slope, below / 2
            else:
                short, below, above = length, slope, above / 2
        return length
