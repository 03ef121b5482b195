"""The quadratic programs of a reduced dual, one for each point of a grid."""

from dataclasses import replace

import numpy as np

from twinsphere.arrays import Vector
from twinsphere.errors import InfeasibleError
from twinsphere.primal.batch import from_columns
from twinsphere.primal.reduction import Reduction, weights_of
from twinsphere.primal.solver import Solver
from twinsphere.solvers.exact import WarmSolver
from twinsphere.solvers.hessians import Dense, Hessian, LowRank
from twinsphere.solvers.implicit import Shifted
from twinsphere.solvers.matrix_free import MatrixFree
from twinsphere.solvers.problem import QP, Solution


class Programs:
    """min ½βᵀ(H + diag(s))β − qᵀβ + constant over the bounded multipliers. A row for each point."""

    def __init__(self, reduction: Reduction) -> None:
        self.reduction = r = reduction
        self.q, self.lower, self.upper, self.s = parts = np.zeros((4, len(r.ridges), len(r.far)))
        start = 0
        for block in r.bounded:
            weights = weights_of(block)
            q, lower, upper, s = parts[:, :, start : (start := start + len(weights))]
            q[:] = r.columns(block.linear).T
            np.multiply(r.columns(block.lower).T, weights, out=lower, where=weights > 0)
            np.multiply(r.columns(block.upper).T, weights, out=upper, where=weights > 0)
            if type(block.diagonal) is not float or block.diagonal:
                np.divide(r.columns(block.diagonal).T, weights, out=s, where=weights > 0)
        self.has_diagonal = bool(self.s.any())
        self.is_squared_norm = not (r.squared or self.has_diagonal or self.q.any())
        self.constant = self._subtract_the_regression() if r.fixed or r.targets.any() else 0 * r.ridges
        # The squared rows' multipliers have no bounds, so they always meet the equality constraint.
        totals = [] if r.squared else [total - r.fixed_beta.sum(axis=0) for total in r.totals]
        self.totals = np.array(totals).reshape(len(totals), len(r.ridges)).T
        if len(totals) == 1 and totals[0].any():
            slack = 1e-11 * np.abs(totals[0])
            beyond = (totals[0] < self.lower.sum(axis=1) - slack) | (
                totals[0] > self.upper.sum(axis=1) + slack
            )
            if from_columns(beyond, r.shape):
                raise InfeasibleError("the problem has no minimum: it is unbounded along the bias")

    def _subtract_the_regression(self) -> Vector:
        """Measure the targets from f₀, the minimiser without the hinges. Return minus its objective."""
        r = self.reduction
        z, bias, _ = r.regress(r.fixed_beta)
        f = r.gram.values(z, np.arange(len(r.gram.rows))) + bias
        self.q -= f[r.far].T
        twice = (r.fixed_beta * f).sum(axis=0) - bias * (r.totals[0] if r.totals else 0)
        for block, (positions, weights, factor) in zip(r.squared, r.squares.terms):
            targets = r.columns(block.linear)
            twice -= factor * weights @ (targets * (targets - f[positions])) / r.ridges
        return twice / 2

    def _each(self, hessians: list[Hessian], unit: Vector, curvature: Vector) -> list[QP]:
        """The programs in the variables β/unit, scaled so that their Hessian is curvature·H."""
        column, split = unit[:, None], len(self.reduction.bounded[0].rows)
        q, lower, upper = self.q * (curvature / unit)[:, None], self.lower / column, self.upper / column
        totals, constants = (self.totals / column).tolist(), (self.constant * curvature / unit**2).tolist()
        programs = []
        for i, hessian in enumerate(hessians):
            s = curvature[i] * self.s[i] if self.has_diagonal else None
            parts = q[i], lower[i], upper[i], tuple(totals[i]), split, constants[i], self.is_squared_norm, s
            programs.append(QP(hessian if s is None else _shifted(hessian, s), *parts))
        return programs

    def _solver(self) -> WarmSolver:
        r = self.reduction
        key = r.far.tobytes(), bool(r.totals)
        return r.kept.get(key, lambda: WarmSolver(r.hessian(), len(r.far)), len(r.far) ** 2)

    def as_derived(self) -> list[QP]:
        """The programs in the primal's own multipliers εβ, as a paper writes them."""
        r = self.reduction
        H, ridges = self._solver().hessian.restrict(np.arange(len(r.far))), r.columns(r.dual.ridge)[0]
        scaled: dict[float, Hessian] = {
            ridge: Dense(H.matrix / ridge) if isinstance(H, Dense) else LowRank(H.features / ridge**0.5)
            for ridge in set(ridges.tolist())
        }
        return self._each([scaled[ridge] for ridge in ridges.tolist()], 1 / ridges, 1 / ridges)

    def solve(self, solver: Solver) -> list[Solution]:
        """The solutions, in β."""
        r = self.reduction
        if solver.name == "exact":
            # Scaling q, the box and the sums together only scales β (eq. 10.9). So with q at the size 1,
            # programs that differ in a margin or in ν differ only in their boxes.
            unit = np.abs(np.hstack([self.q, self.totals])).max(axis=1)
            unit[unit == 0] = 1.0
            warm, curvature = self._solver(), np.ones(len(unit))
            found = warm.solve(self._each([warm.hessian] * len(unit), unit, curvature), solver.tol)
        else:
            unit = curvature = 1 / r.columns(r.dual.ridge)[0]
            found = [solver.solve(qp) for qp in self.as_derived()]
        return [
            s
            if d == c == 1
            else replace(
                s,
                x=d * s.x,
                objective=d * d / c * s.objective,
                levels=tuple(d / c * multiplier for multiplier in s.levels),
            )
            for s, d, c in zip(found, unit.tolist(), curvature.tolist())
        ]


def _shifted(hessian: Hessian, shift: Vector) -> Hessian:
    return replace(hessian, shift=shift) if isinstance(hessian, MatrixFree) else Shifted(hessian, shift)
