"""Reducing a dual to the multipliers that a solver must find.

The multipliers are of three kinds. A *fixed* one has equal bounds, and comes from a linear term. A *squared*
one has no bounds, and is eliminated. The *bounded* ones are the variables of the QP. With none of those there
is no QP, which is the least-squares family.

Every array here has a last axis for the points of a grid, which has the length 1 in an ordinary fit.
"""

from functools import cached_property
from math import inf, prod
from typing import TYPE_CHECKING, Any

import numpy as np

from twinsphere.arrays import Indices, Matrix, Vector, as_run
from twinsphere.errors import InfeasibleError
from twinsphere.primal.batch import as_columns, extremes, shape_of, single
from twinsphere.primal.elimination import Squares, eliminate
from twinsphere.primal.gram import make_gram
from twinsphere.primal.leave_one_out import NEEDS_SQUARES
from twinsphere.solvers.hessians import Hessian
from twinsphere.solvers.implicit import Widened

if TYPE_CHECKING:
    from twinsphere.primal.dual import Dual, Multipliers


class Reduction:
    """A dual whose multipliers are sorted by kind, with the matrices that it shares with other problems."""

    def __init__(self, dual: "Dual", eliminate: bool = True) -> None:
        self.dual, self.space = dual, dual.rows[0].space
        self.squared: list[Multipliers] = []
        self.fixed: list[Multipliers] = []
        self.bounded: list[Multipliers] = []
        for block in dual.blocks:
            is_squared = eliminate and is_a_square(block)
            is_fixed = block.lower is block.upper and block.total is None
            (self.squared if is_squared else self.fixed if is_fixed else self.bounded).append(block)
        if self.space.data.leaves_one_out and (self.bounded or any(any(extremes(t)) for t in dual.totals)):
            raise InfeasibleError(NEEDS_SQUARES)
        numbers = (
            number
            for block in dual.blocks
            for number in (block.linear, block.lower, block.upper, block.diagonal)
        )
        self.shape = shape_of(*numbers, *dual.totals, dual.ridge)
        self.totals = [self.columns(total)[0] for total in dual.totals]
        self._share_matrices()
        self.fixed_beta = np.zeros((len(self.gram.rows), prod(self.shape)))
        for block in self.fixed:
            add_rows(
                self.fixed_beta, self.positions(block), weights_of(block)[:, None] * self.columns(block.upper)
            )

    def _share_matrices(self) -> None:
        """The same rows give the same G, and the same squared terms give the same factorisation."""
        dual = self.dual
        rows = np.sort(np.concatenate([part.numbers for part in dual.rows]))
        if np.count_nonzero(rows[1:] == rows[:-1]):
            rows = np.unique(rows)
        if (self.squared or dual.norm == "coefficients") and self.space.landmarks is None:
            self.space.hold_densely(rows)
        kind = dual.norm, dual.bias, dual.centred
        self.gram, kept = dual.rows[0].work.matrices.branch(
            (rows.tobytes(), kind), lambda: make_gram(self.space, rows, *kind), len(rows) ** 2
        )
        self.squares, ridges = self._squares()
        self.ridges = self.columns(ridges)[0]
        ridge = float(single(ridges, 1e-14)) if self.bounded else None  # H depends on it
        # The two planes of a least-squares twin can have weights that differ only in their last bits.
        key = self.squares.rows.tobytes(), np.log2(self.squares.weights).round(13).tobytes(), ridge
        self.elimination, self.kept = kept.branch(
            key, lambda: eliminate(self.gram, self.squares, ridge), len(rows) ** 2
        )

    def _squares(self) -> tuple[Squares, Any]:
        """The squared rows, and the ε for which their diagonal s is εW⁻¹."""
        if not self.squared:
            return Squares(np.zeros(0, dtype=np.intp), np.zeros(0), []), 1.0
        first, weights, terms = self.squared[0].diagonal, np.zeros(len(self.gram.rows)), []
        for block in self.squared:
            factor = 1.0 if block.diagonal is first else float(single(first / block.diagonal, 1e-14))
            terms.append((self.positions(block), weights_of(block), factor))
            weights += factor * np.bincount(*terms[-1][:2], len(weights))
        rows, largest = weights.nonzero()[0], float(weights.max())
        terms = [(positions, own, factor / largest) for positions, own, factor in terms]
        return Squares(rows, weights[rows] / largest, terms), first if largest == 1 else first / largest

    def columns(self, value: Any) -> Matrix:
        return as_columns(value, self.shape)

    def positions(self, block: "Multipliers") -> Indices:
        return self.gram.rows.searchsorted(block.rows.numbers)

    @cached_property
    def kernel_size(self) -> float:
        """The largest k(x, x), which sets the size of rounding errors."""
        return (
            1.0 if self.space.kernel.function == "rbf" else float(self.space.diagonal(self.gram.rows).max())
        )

    @cached_property
    def far(self) -> Indices:
        """The position in E of each variable of the QP."""
        return np.concatenate([self.positions(block) for block in self.bounded])

    @cached_property
    def targets(self) -> Matrix:
        """t for each squared row. A row in several terms has their weighted mean."""
        sums = np.zeros(self.fixed_beta.shape)
        for block, (positions, weights, factor) in zip(self.squared, self.squares.terms):
            if any(extremes(block.linear)):
                add_rows(sums, positions, (factor * weights)[:, None] * self.columns(block.linear))
        return sums[as_run(self.squares.rows)] / self.squares.weights[:, None]

    def regress(self, beta: Matrix) -> tuple[Matrix, Vector, Matrix | None]:
        """z, the free bias and the squared rows' multipliers, given all the other multipliers."""
        if not (self.squared and self.totals):
            return self.elimination.fit(self.ridges, self.targets, beta)[0], np.zeros(beta.shape[1]), None
        # A free bias b moves the targets by −b. It takes the value at which the multipliers meet the equality
        # constraint.
        count = beta.shape[1]
        mean = self.targets.sum(axis=0) / len(self.targets)  # taken out, so that nothing large has to cancel
        both = np.concatenate([self.targets - mean, np.ones(self.targets.shape)], axis=1)
        z, own = self.fit_squares(
            np.concatenate([self.ridges] * 2), both, np.concatenate([beta, 0 * beta], axis=1)
        )
        z, unit_z, own, unit_own = z[:, :count], z[:, count:], own[:, :count], own[:, count:]
        bias = (own.sum(axis=0) + beta.sum(axis=0) - self.totals[0]) / unit_own.sum(axis=0)
        return z - bias * unit_z, mean + bias, own - bias * unit_own

    def fit_squares(self, ridges: Vector, targets: Matrix, beta: Matrix) -> tuple[Matrix, Matrix]:
        """z and the squared rows' multipliers, with no free bias."""
        z, own = self.elimination.fit(ridges, targets, beta)
        if own is None:
            own = self.squares.weights[:, None] * (targets - self.gram.values(z, self.squares.rows)) / ridges
        return z, own

    def hessian(self) -> Hessian:
        """H. A free bias that the squared rows determine adds a feature, and no equality constraint."""
        hessian = self.elimination.hessian(float(self.ridges[0]), self.far)
        if not (self.squared and self.totals):
            return hessian
        z, own = self.fit_squares(
            self.ridges[:1], np.ones((len(self.targets), 1)), np.zeros((len(self.gram.rows), 1))
        )
        return Widened(hessian, (1 - self.gram.values(z, self.far)[:, 0]) / own.sum() ** 0.5)


def is_a_square(block: "Multipliers") -> bool:
    """Whether these multipliers have no bounds and no sum of their own."""
    return block.total is None and extremes(block.lower)[1] == -inf and extremes(block.upper)[0] == inf


def weights_of(block: "Multipliers") -> Vector:
    """How many rows each row of the block counts as."""
    return block.rows.weights if block.weights is None else block.rows.weights * block.weights


def add_rows(total: Matrix, positions: Indices, rows: Matrix) -> None:
    """total[positions] += rows, where a position may be repeated."""
    if isinstance(run := as_run(positions), slice):
        total[run] += rows
    else:
        np.add.at(total, positions, rows)
