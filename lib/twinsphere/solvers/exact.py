"""The exact solver (chapter 31). A small QP is solved whole, and a large one a working set at a time."""

from bisect import bisect_right
from dataclasses import replace
from operator import itemgetter

import numpy as np

from twinsphere.arrays import Indices, Mask, Vector
from twinsphere.solvers.hessians import Dense, Hessian
from twinsphere.solvers.matrix_free import MatrixFree
from twinsphere.solvers.newton import NewtonSystem
from twinsphere.solvers.pivoting import pivot
from twinsphere.solvers.problem import DEFAULT_TOL, QP, Solution, certify, reduced_gradient
from twinsphere.solvers.smoothing import smooth
from twinsphere.solvers.start import feasible_start

WHOLE_SIZE = 300
"""Up to this many variables, one factorisation of them all is faster than choosing among them."""
WHOLE_RANK = 128
"""Up to this rank, a Newton step in any number of variables is fast."""
BATCH = 192
"""A working set takes about this many variables from each bound."""
MAX_FREE = 3000
"""It takes at most this many of the free variables of each sum."""
MAX_ROUNDS = 3000


def solve_qp(qp: QP, start: Vector | None = None, tol: float = DEFAULT_TOL) -> Solution:
    """Solve a QP (eq. 2.12) to a relative duality gap of `tol`, or as closely as rounding allows.

    Every loop is bounded, so it always ends. Read `converged` and `gap` in the result.

    Args:
        qp: The program.
        start: A guess, such as the solution of a similar program. It need not be feasible.
        tol: The relative duality gap to reach.

    Raises:
        ValueError: If no point is feasible.
    """
    qp, system = prepared(qp)
    return solve_from(qp, system, feasible_start(qp, start), tol)


def solve_path(qp: QP, scales: Vector, tol: float = DEFAULT_TOL) -> list[Solution]:
    """Solve the QP with its box multiplied by each of `scales`, each from the solution before it."""
    solver = WarmSolver(qp.hessian, len(qp.linear))
    boxes = [(scale * qp.lower, scale * qp.upper) for scale in scales.tolist()]
    return solver.solve([replace(qp, hessian=solver.hessian, lower=a, upper=b) for a, b in boxes], tol)


class WarmSolver:
    """Solves QPs on one Hessian, each from the solution of the one whose box is nearest in size."""

    def __init__(self, hessian: Hessian, size: int) -> None:
        self.hessian = hessian.restrict(np.arange(size)) if is_small(size, hessian) else hessian
        self.solved: list[tuple[float, QP, Solution]] = []

    def solve(self, programs: list[QP], tol: float) -> list[Solution]:
        """The solutions, in the order of the programs. Each has this Hessian, plus its own `convexity`."""
        found, system = {}, None
        for width, place in sorted((float(qp.widths().max()), i) for i, qp in enumerate(programs)):
            qp = programs[place]
            below = bisect_right(self.solved, width, key=itemgetter(0))
            nearest = self.solved[max(below - 1, 0)] if self.solved else None
            if nearest and is_still_optimal(*nearest[1:], qp):
                found[place] = nearest[2]
                continue
            if system is None or qp.convexity is not None or qp.totals != tuple(system.totals):
                ready, system = prepared(qp)
            else:
                ready = qp
            start = carried_over(nearest[2].x, nearest[1], qp, width / (nearest[0] or 1)) if nearest else None
            found[place] = solution = solve_from(ready, system, feasible_start(qp, start), tol)
            # A warm start must not fail where a cold one succeeds. None does if ‖w‖ is lost in rounding.
            if nearest and not is_solved(solution, tol) and not (qp.squared_norm and solution.gap > 1e-3):
                found[place] = solve_from(ready, system, feasible_start(qp), tol)
            self.solved.insert(below, (width, qp, found[place]))
        return [found[place] for place in range(len(programs))]


def is_solved(solution: Solution, tol: float) -> bool:
    """Rounding can stop a solver far from the optimum too, as when the margin is almost zero."""
    return solution.converged and not solution.gap > max(tol, 1e-5)


def is_still_optimal(old: QP, solution: Solution, new: QP) -> bool:
    """Whether the programs differ only in bounds, and not in any that the solution rests on or crosses."""
    x = solution.x
    for bound, moved in (old.upper, new.upper), (old.lower, new.lower):
        if np.count_nonzero((x == bound) & (x != moved)):
            return False
    return (
        old.sums() == new.sums()
        and not np.count_nonzero((old.linear != new.linear) | (x < new.lower) | (x > new.upper))
        and np.array_equal(old.convexity, new.convexity)  # type: ignore[arg-type]
    )


def carried_over(x: Vector, old: QP, new: QP, growth: float) -> Vector:
    """A start for the new program, in which the same variables are at their bounds."""
    start = np.where(x == old.lower, new.lower, np.where(x == old.upper, new.upper, growth * x))
    return np.where(np.isinf(start), x, start)  # a squared hinge has no bound on one side


def is_small(size: int, hessian: Hessian) -> bool:
    """Whether a QP can be solved whole."""
    return size <= WHOLE_SIZE or hessian.rank_bound <= WHOLE_RANK


def prepared(qp: QP) -> tuple[QP, NewtonSystem | None]:
    """A QP that can be solved whole, with its Newton system. Any other is left as it is."""
    if isinstance(qp.hessian, MatrixFree):
        return qp, NewtonSystem(qp)
    if not (isinstance(qp.hessian, Dense) or is_small(len(qp.linear), qp.hessian)):
        return qp, None
    qp = replace(qp, hessian=qp.hessian.restrict(np.arange(len(qp.linear))))
    return qp, NewtonSystem(qp)


def solve_from(qp: QP, system: NewtonSystem | None, x: Vector, tol: float) -> Solution:
    """Try pivoting, and if it fails, use smoothing, which always converges."""
    if system and isinstance(qp.hessian, MatrixFree):  # smoothing keeps conjugate gradients well conditioned
        return smooth(qp, system, x, tol)
    if system and (solution := pivot(qp, system, x, tol)):
        return solution
    if system and is_small(len(x) // 2, qp.hessian):
        return solve_safely(qp, system, x, tol)
    return solve_by_working_sets(qp, x, tol)


def solve_safely(qp: QP, system: NewtonSystem, x: Vector, tol: float) -> Solution:
    """Smooth. Near the optimum, one more pivot then lands on it exactly."""
    solution = smooth(qp, system, x, tol)
    if tol <= 1e-6 and (polished := pivot(qp, system, solution.x, tol, patience=0)):
        return replace(polished, steps=solution.steps + polished.steps)
    return solution


def solve_by_working_sets(qp: QP, x: Vector, tol: float) -> Solution:
    """Solve for the free variables and some misplaced ones, hold the rest, and repeat (eq. 31.4)."""
    gradient, rng = qp.gradient(x), np.random.default_rng(0)
    # With a low rank a Newton step is linear in the working set, which may then grow with the rows.
    largest_batch = max(BATCH, len(x) // (4 + qp.hessian.rank_bound // 10))
    curvature, batch, stalls, pivots = 0.0, BATCH // 2, 0, True
    solution, has_had_turn = certify(qp, x, gradient, tol), np.zeros(len(x), dtype=bool)
    for rounds in range(1, MAX_ROUNDS + 1):
        if solution.converged or stalls == 4:
            break
        chosen = working_set(qp, x, gradient, batch, rng, has_had_turn)
        if getattr(qp.hessian, "takes_turns", False):
            has_had_turn[chosen] = True
            if has_had_turn[(x > qp.lower) & (x < qp.upper)].all():
                has_had_turn[:] = False
        smaller = qp.restrict(chosen, x, gradient)
        system = NewtonSystem(smaller)
        # An early working set is far from the last one, so solving it closely is wasted.
        own_gap = certify(smaller, x[chosen], gradient[chosen], np.inf).gap
        enough = max(tol / 10, 0.05 * min(own_gap, 1.0) * min(solution.gap, 1.0) ** 0.5)
        # Where pivoting has failed once it tends to fail again.
        part = pivot(smaller, system, x[chosen], enough) if pivots else None
        pivots, part = part is not None, part or solve_safely(smaller, system, x[chosen], enough)
        x, previous = x.copy(), x
        x[chosen] = part.x
        # Updates gather rounding errors, which may be all that a stalled solver sees.
        gradient = qp.gradient(x) if stalls else gradient + qp.hessian.times(x - previous)
        if rounds % 25 == 0 and qp.hessian.rank_bound < len(x):
            largest_batch *= 2  # slow progress says that the variables are too tightly coupled
        curvature, batch = max(curvature, system.curvature), min(2 * batch, largest_batch)
        before, solution = solution, certify(qp, x, gradient, tol, curvature, rounds)
        stalls += solution.objective >= before.objective and solution.gap > before.gap / 2
    return solution


def working_set(
    qp: QP, x: Vector, gradient: Vector, batch: int, rng: np.random.Generator, has_had_turn: Mask
) -> Indices:
    """The free variables, and from each bound of each sum up to `batch` that violate the KKT conditions."""
    reduced, _ = reduced_gradient(qp, x, gradient)
    free, movable = (x > qp.lower) & (x < qp.upper), qp.lower < qp.upper
    pull = np.where(x > qp.lower, reduced, -reduced)
    misplaced = movable & ~free & (pull > 0)
    # Taking a few that are nearly misplaced saves a round when they become so.
    batch = min(batch, 32 + int(np.count_nonzero(misplaced)))
    # The worst-placed rows tend to be alike, so that moving one corrects them all. A random sample of the
    # misplaced ones gets much further. The very worst of each kind is always taken, to be sure of progress.
    priority = np.where(misplaced | free, rng.random(len(x)) - (free & has_had_turn), pull)

    def sample(candidates: Indices, count: int) -> Indices:
        if len(candidates) <= count:
            return candidates
        extremes = candidates[[reduced[candidates].argmin(), reduced[candidates].argmax()]]
        return np.append(extremes, candidates[priority[candidates].argpartition(-count)[-count:]])

    numbers, chosen = np.arange(len(x)), []
    for group, _ in qp.sums() or [(slice(None), 0.0)]:
        # A sum whose variables cannot move still needs one in the set, to determine its multiplier.
        chosen += [numbers[group][:1], sample(numbers[group][free[group]], MAX_FREE)]
        chosen += [
            sample(numbers[group][(movable & (x == bound))[group]], batch) for bound in (qp.lower, qp.upper)
        ]
    return np.unique(np.concatenate(chosen))
