"""One Newton step in the free variables of a QP (chapter 31). Both stages of the exact solver take it."""

import numpy as np

from twinsphere.arrays import Indices, Mask, Matrix, Vector
from twinsphere.solvers.conjugate import conjugate_gradients
from twinsphere.solvers.hessians import Dense, LowRank, solve_shifted
from twinsphere.solvers.matrix_free import MatrixFree
from twinsphere.solvers.problem import QP

NOTHING = np.zeros(0)


class NewtonSystem:
    """The KKT equations of a QP whose Hessian can be factorised, or is `MatrixFree`.

    Attributes:
        curvature: The largest entry of H. It sets the scale of rounding errors.
        members: A column for each equality constraint, which is 1 on the variables of its sum.
    """

    def __init__(self, qp: QP) -> None:
        assert isinstance(qp.hessian, Dense | LowRank | MatrixFree)
        self.hessian = qp.hessian
        self.curvature = max(float(qp.hessian.diagonal().max()), 0.0) or 1.0
        self.totals, self.groups = np.array(qp.totals), [group for group, _ in qp.sums()]
        self.may_iterate = isinstance(qp.hessian, Dense)
        self.members = np.zeros((len(qp.linear), len(qp.totals)))
        for column, group in enumerate(self.groups):
            self.members[group, column] = 1.0

    def meets_sums(self, x: Vector) -> bool:
        """Whether the sums hold, to within rounding."""
        return not self.groups or np.abs(self.totals - x @ self.members).max() <= 1e-13 * np.abs(x).sum()

    def reduced(self, gradient: Vector, levels: Vector) -> Vector:
        """The gradient minus the Lagrange multiplier of each variable's equality constraint."""
        return gradient - self.members @ levels if self.groups else gradient

    def free_one_in_each_sum(self, qp: QP, x: Vector, slope: Vector, free: Mask) -> list[tuple[int, float]]:
        """A sum needs a free variable to fix its multiplier. If it has none, free the most suitable.

        Returns:
            The number of each such sum, with the slope of the variable that was freed.
        """
        freed = []
        for number, group in enumerate(self.groups):
            if np.count_nonzero(free[group]):
                continue
            can_rise, can_fall = x[group] < qp.upper[group], x[group] > qp.lower[group]
            if can_rise.any() and (x[group].sum() <= self.totals[number] or not can_fall.any()):
                best = np.where(can_rise, slope[group], np.inf).argmin()
            else:
                best = np.where(can_fall, slope[group], -np.inf).argmax()
            free[group][best] = True
            freed.append((number, slope[group][best]))
        return freed

    def step(
        self, x: Vector, free: Indices, slope: Vector, shift: float, roughly: bool = False
    ) -> tuple[Vector, Vector]:
        """The move of the free variables, and the change of the sums' multipliers λ (eq. 31.1).

        They solve (H + shift·I)·move − change = −slope on the free variables, and restore the sums.
        """
        if not self.groups:
            move = self._solve(free, shift, -slope[:, None], None, roughly)[:, 0] if len(free) else NOTHING
            return move, NOTHING
        residual, members = self.totals - x @ self.members, self.members.take(free, axis=0)
        # H may be singular along a direction that the sums forbid. A penalty on that direction
        # makes it invertible and leaves the move as it is.
        penalty = self.curvature / len(free)
        right = np.concatenate([-slope[:, None], members], axis=1)
        solved = self._solve(free, shift, right, members * penalty**0.5, roughly)
        sums = members.T @ solved
        change = solve_shifted(sums[:, 1:].copy(), 0.0, residual - sums[:, 0])
        return solved[:, 0] + solved[:, 1:] @ change, change - penalty * residual

    def _solve(
        self, free: Indices, shift: float, right: Matrix, extra: Matrix | None, roughly: bool
    ) -> Matrix:
        """Try conjugate gradients on a large system, until they once fail to beat a factorisation."""
        size = len(self.members)
        # A factorisation of k variables takes as long as about k³/(20·size²) products with H.
        most_steps = len(free) ** 3 // (20 * size**2) // right.shape[1]
        if self.may_iterate and most_steps > 8:
            padded = np.zeros(size)

            def times(x: Vector) -> Vector:
                padded[free] = x
                return (
                    self.hessian.times(padded)[free]
                    + shift * x
                    + (0 if extra is None else extra @ (x @ extra))
                )

            columns = []
            for column in right.T:
                columns.append(conjugate_gradients(times, column, 1e-3 if roughly else 1e-10, most_steps))
                if columns[-1] is None:
                    self.may_iterate = not roughly
                    break
            else:
                return np.array(columns).T
        return self.hessian.solve(free, shift, right, extra)

    def gradient_after(self, qp: QP, gradient: Vector, x: Vector, new: Vector) -> Vector:
        """The gradient at a new point. In a large program, only the rows of moved variables are read."""
        return qp.gradient(new) if len(x) < 300 else gradient + self.hessian.times(new - x)


def moved(qp: QP, x: Vector, free: Indices, move: Vector) -> Vector:
    """x after a step. A sum can force a variable onto a bound, and rounding must not keep it off."""
    x = x.copy()
    x[free] += move
    if qp.totals:
        reach = 1e-14 * min(np.abs(x).sum(), (qp.upper - qp.lower).sum())
        for bound in qp.lower, qp.upper:
            np.copyto(x, bound, where=np.abs(x - bound) <= reach)
    return x
