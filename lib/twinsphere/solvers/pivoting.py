"""The exact solver's quick stage (chapter 31): guess the free variables, solve, and correct the guess."""

import numpy as np

from twinsphere.arrays import Vector
from twinsphere.solvers.newton import NewtonSystem, moved
from twinsphere.solvers.problem import QP, Solution, certify, reduced_gradient, rounding_noise
from twinsphere.solvers.start import feasible_start

FEW = 30
"""With fewer misplaced variables than this, the damping fades."""


def pivot(qp: QP, system: NewtonSystem, x: Vector, tol: float, patience: int = 16) -> Solution | None:
    """Block pivoting from the guess that `x` makes. With a correct guess, eq. 31.1 gives the optimum.

    Freeing many similar variables at once makes the system nearly singular and the step very large. So while
    many are misplaced, the step is damped, such that a typical one moves about as far as its box is wide.

    Pivoting can cycle. It gives up, and returns None, when more than `patience` steps in a row fail
    to lower the count of misplaced variables. That count is a whole number, so it always ends.
    """
    lower, upper = qp.lower, qp.upper
    largest_linear, inverse_width = float(np.abs(qp.linear).max()), 1 / (qp.widths().max() or 1.0)
    free, movable = (x > lower) & (x < upper), lower < upper
    gradient = qp.gradient(x)
    levels = np.array(reduced_gradient(qp, x, gradient)[1])
    reduced = system.reduced(gradient, levels)
    fewest, failures, steps, damping = len(x) + 1, 0, 0, 0.0
    while failures <= patience:
        steps += 1
        system.free_one_in_each_sum(qp, x, reduced, free)
        chosen = free.nonzero()[0]
        # The least shift is at the size of rounding. It lets duplicate rows through the factorisation.
        shift = damping + (10 + len(chosen)) * 1e-15 * system.curvature
        try:
            move, change = system.step(x, chosen, reduced[chosen], shift, roughly=damping > 0)
        except np.linalg.LinAlgError:
            return None
        target, levels = moved(qp, x, chosen, move), levels + change
        gradient = system.gradient_after(qp, gradient, x, target)
        reduced = system.reduced(gradient, levels)

        # Two ways to be misplaced: free but outside the box, or at a bound but pulled inwards.
        x = np.minimum(np.maximum(target, lower), upper)
        leaving = x != target
        pull = np.where(target > lower, reduced, -reduced)
        pull[chosen] = 0.0
        entering = movable & (pull > rounding_noise(x, system.curvature, largest_linear))
        n_leaving, n_entering = np.count_nonzero(leaving), np.count_nonzero(entering)
        misplaced = int(n_leaving + n_entering)
        if not misplaced and not damping and system.meets_sums(x):
            gradient = qp.gradient(x)  # without the rounding errors that the updates have gathered
            if (solution := certify(qp, x, gradient, tol, system.curvature, steps)).converged:
                return solution
            reduced = system.reduced(gradient, levels)

        fewest, failures = (misplaced, 0) if 0 < misplaced < fewest else (fewest, failures + 1)
        if failures > 1:
            inverse_width *= 1.5
        room = max(20, min(len(chosen), 200 + len(chosen) // 3))
        if n_entering:
            pulls = pull[entering]
            if n_entering > room:
                pulls = np.partition(pulls, -room)[-room:]
                entering &= pull >= pulls[0]
            damping = inverse_width * pulls.sum() / len(pulls) * min(1.0, misplaced / FEW)
        else:
            damping = damping / 4 if n_leaving else 0.0
        free ^= leaving | entering
        if n_leaving:
            gradient = system.gradient_after(qp, gradient, target, x)
            reduced = system.reduced(gradient, levels)
        if tol > 1e-6 and len(chosen) > 150:  # a loose tolerance is met long before the guess is correct
            near = feasible_start(qp, x)
            slopes = system.gradient_after(qp, gradient, x, near)
            if (solution := certify(qp, near, slopes, tol, system.curvature, steps)).converged:
                return solution
    return None
