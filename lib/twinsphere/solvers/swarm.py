"""Fruit-fly optimisers (chapter 9): for any function over a box, and for the dual of an SVM."""

from collections.abc import Callable
from dataclasses import replace
from numbers import Real
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from twinsphere.arrays import Matrix, Vector
from twinsphere.solvers.flies import FARTHEST, Callback, Swarm
from twinsphere.solvers.problem import DEFAULT_TOL, QP, Solution, certify

if TYPE_CHECKING:
    from scipy.optimize import OptimizeResult


def assrfoa(
    func: Callable[[Any], Any],
    bounds: Any,
    generations: int = 200,
    vectorized: bool = False,
    random_state: Any = 0,
    *,
    flies: int = Swarm.flies,
    tau: float = Swarm.first_step,
    beta: float = Swarm.decay_rate,
    delta: float = Swarm.least_variance,
    signs: Literal["coordinate", "fly"] = "coordinate",
    callback: Callback | None = None,
) -> "OptimizeResult":
    """Minimise a function by fruit-fly optimisation with an adaptively shrinking step (ASSRFOA).

    Each fly has a position (X, Y) for each unknown, and proposes ±1/√(X² + Y²), clipped to the bounds.
    The flies scatter around the best position so far, by a step that shrinks. When their values are
    nearly equal, they jump by a Cauchy mutation instead. See eqs. 9.1–9.6.

    It suits a few unknowns of about unit size. The bounds only clip, and do not set the scale of the
    search, so it misses a minimum at (50, 80); and by default each sign is drawn anew every time, so it
    misses one in 30 dimensions (eq. 9.7).

    Args:
        func: Takes a vector and returns a number. A point where it gives NaN is never chosen.
        bounds: A (low, high) pair for each unknown, or a SciPy `Bounds`. Ends may be infinite.
        generations: G, the number of generations after the first scattering.
        vectorized: Whether `func` takes a matrix with a row for each fly, and returns a value for each.
        random_state: The seed.
        flies: The number of candidates in a generation.
        tau: The first step.
        beta: The step's rate of decay. In generation t the step is tau·exp(−beta·t/G) (eq. 9.4).
        delta: The variance of a generation's values below which the flies mutate (eq. 9.5).
        signs: "coordinate" draws a random sign for each unknown of each fly. "fly" draws one for the whole
            fly, as the paper does. That works with more unknowns, but cannot propose a point whose
            coordinates differ in sign, unless the bounds make them differ (eq. 9.3).
        callback: Called as `callback(candidates, values)` in each of the G + 1 generations.

    Returns:
        A SciPy `OptimizeResult` with `x`, `fun`, `nfev`, `nit`, `success`, `message`, and `history`,
        the best value so far at each generation. `success` says that some point had a value below
        infinity, not that the best one is a minimum.
    """
    for name, value in ("tau", tau), ("beta", beta), ("delta", delta):
        if not isinstance(value, Real) or not 0 <= value < np.inf:
            raise ValueError(f"{name} must be a finite number of at least 0, not {value!r}.")
    if not 0 < tau <= FARTHEST:
        raise ValueError(f"tau must be above 0 and at most {FARTHEST:g}, not {tau!r}.")
    if signs not in ("coordinate", "fly"):
        raise ValueError(f"signs must be 'coordinate' or 'fly', not {signs!r}.")
    swarm = Swarm(generations, flies, tau, beta, delta, signs)
    return _minimise(swarm, func, bounds, vectorized, random_state, callback)


def foa(
    func: Callable[[Any], Any],
    bounds: Any,
    generations: int = 200,
    vectorized: bool = False,
    random_state: Any = 0,
    *,
    flies: int = Swarm.flies,
    callback: Callback | None = None,
) -> "OptimizeResult":
    """Minimise a function by plain fruit-fly optimisation (FOA). Arguments and result are as in `assrfoa`.

    The step is always 1, nothing mutates, and the candidate is 1/√(X² + Y²), which is never negative
    (eqs. 9.1 and 9.2).
    """
    swarm = Swarm(generations, flies, first_step=1.0, decay_rate=0.0, least_variance=0.0, signs=None)
    return _minimise(swarm, func, bounds, vectorized, random_state, callback)


def swarm_qp(qp: QP, generations: int = 150, random_state: Any = 0) -> Solution:
    """Search a quadratic program with ASSRFOA, as HA-MBSVM's paper does for its duals.

    Each fly has one random sign (eq. 9.3). The answer is feasible but usually far from optimal, and its
    `gap` says how far. Two things are added to the paper: a candidate is projected onto any equality
    constraints, and the all-zero candidate is never kept, because it defines no plane. See eq. 9.9 for why it
    misses the optimum, and eq. 10.10 for why its planes still classify well.
    """
    hessian = qp.hessian.restrict(np.arange(len(qp.linear)))
    qp = replace(qp, hessian=hessian)
    x, _ = search_qp(qp, generations, random_state)
    return certify(qp, x, qp.gradient(x), DEFAULT_TOL, float(hessian.diagonal().max()), generations)


def search_qp(
    qp: QP, generations: int, random_state: Any, callback: Callback | None = None
) -> tuple[Vector, Vector]:
    """The point that `swarm_qp` finds, and the best value so far at each generation."""
    size = len(qp.linear)
    best, records = Swarm(generations, signs="fly").search(
        qp.objective,
        qp.project,
        size,
        random_state,
        admit=lambda candidates: np.abs(candidates).max(axis=1) > 0,
        callback=callback,
    )
    return qp.project(np.ones(size)) if best is None else best, records


def _minimise(
    swarm: Swarm,
    func: Callable[[Any], Any],
    bounds: Any,
    vectorized: bool,
    random_state: Any,
    callback: Callback | None,
) -> "OptimizeResult":
    from scipy.optimize import OptimizeResult

    if not callable(func):
        raise ValueError(f"func must be a function, not {func!r}.")
    lower, upper = read_bounds(bounds)

    def evaluate(candidates: Matrix) -> Vector:
        points = candidates.copy()  # func may write to its argument
        values = np.asarray(func(points) if vectorized else [func(point) for point in points])
        if values.size != len(points) or values.dtype.kind not in "biuf":
            raise ValueError(
                f"func must return one real number for each point. For {len(points)} points it gave "
                f"shape {values.shape} and type {values.dtype}, with vectorized={vectorized}."
            )
        return values.astype(float).ravel()

    best, history = swarm.search(
        evaluate, lambda points: points.clip(lower, upper), len(lower), random_state, callback=callback
    )
    found = best is not None
    return OptimizeResult(
        x=best if found else np.full(len(lower), np.nan),
        fun=float(history[-1]) if found else np.nan,
        nfev=swarm.flies * len(history),
        nit=swarm.generations,
        success=found,
        message="Ran all the generations." if found else "func was NaN or infinite at every point tried.",
        history=history,
    )


def read_bounds(bounds: Any) -> tuple[Vector, Vector]:
    """The lower and the upper bounds."""
    wanted = "bounds must be a list with a (low, high) pair of numbers for each unknown"
    try:
        pairs = zip(bounds.lb, bounds.ub) if hasattr(bounds, "lb") else bounds
        ends = [(-np.inf if low is None else low, np.inf if high is None else high) for low, high in pairs]
        lower, upper = np.array(ends, dtype=float).reshape(len(ends), 2).T
    except (TypeError, ValueError):
        raise ValueError(f"{wanted}, such as [(-1, 1), (0, 5)].") from None
    if not len(lower):
        raise ValueError(f"{wanted}, but it is empty.")
    for i in np.flatnonzero(~((lower <= upper) & (lower < np.inf) & (upper > -np.inf))):
        raise ValueError(f"bounds[{i}] is ({lower[i]:g}, {upper[i]:g}), and no number lies in that range.")
    return lower, upper
