"""Eliminating the multipliers of the squared rows P, which have no bounds (chapters 6 and 19).

Given the other multipliers β, the squared rows are a ridge regression with weights W, targets t and ridge ε.
Its solution is linear in β, so the dual in the remaining rows Q has the Hessian

    H = G_QQ − G_QP (G_PP + εW⁻¹)⁻¹ G_PQ     on the side of the rows, a Schur complement
      = εR (SᵀWS + εΩ)⁻¹ Rᵀ                  on the side of the columns, where S = A[P] and R = A[Q]

The Woodbury identity says that the two are equal (eq. 19.3). The shorter side is factorised.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from twinsphere.arrays import EPSILON, Indices, Matrix, Vector, add_to_diagonal, as_run, products
from twinsphere.linalg import inverse_transpose, whiten
from twinsphere.primal.gram import FeatureGram, Gram
from twinsphere.primal.leave_one_out import ByEigenvectors
from twinsphere.solvers.hessians import Dense, Hessian, combine_rows, from_features
from twinsphere.solvers.implicit import Whitened
from twinsphere.solvers.ridge import RidgeSystem, whitening_by_qr


@dataclass
class Squares:
    """The squared rows of a problem.

    Attributes:
        rows: Their positions in E, distinct and in order.
        weights: W. The largest is 1.
        terms: W again, as the positions, the weights and the factor of each term.
    """

    rows: Indices
    weights: Vector
    terms: list[tuple[Indices, Vector, float]]

    def force(self, ridges: Vector, targets: Matrix, beta: Matrix) -> Matrix:
        """Wt + εβ on the rows of E. The normal equations are (SᵀWS + εΩ)z = Aᵀ times this."""
        force = beta * ridges
        force[as_run(self.rows)] += self.weights[:, None] * targets
        return force


class ByRows:
    """The side of the rows. It factorises W^½ G_PP W^½ + εI."""

    def __init__(self, gram: Gram, squares: Squares) -> None:
        self.gram, self.near = gram, squares.rows
        self.root = root = np.sqrt(squares.weights)[:, None]
        self.is_weighted = is_weighted = bool(np.count_nonzero(root != 1))

        def matrix() -> Matrix:
            square = gram.block(squares.rows, squares.rows)
            if is_weighted:
                square *= root
                square *= root.T
            return square

        self.system = RidgeSystem(matrix)

    def fit(self, ridges: Vector, targets: Matrix, beta: Matrix) -> tuple[Matrix, Matrix]:
        """z, and the squared rows' multipliers. `beta` holds the others, with a row for each row of E."""
        if not len(self.near):
            return self.gram.coefficients(beta), targets
        if np.count_nonzero(beta):
            targets = targets - self.gram.values(self.gram.coefficients(beta), self.near)
        own, beta = self.root * self.system.solve(ridges, self.root * targets), beta.copy()
        beta[as_run(self.near)] += own
        return self.gram.coefficients(beta), own

    def hessian(self, ridge: float, far: Indices) -> Hessian:
        """H for the rows Q."""
        if not len(self.near):
            return self.gram.hessian(far)
        complement = SchurComplement(self, ridge, far)
        # Working sets would ask for most rows of H, and for some many times, unless Q far outnumbers P.
        is_worth_forming = len(far) <= max(2 * len(self.near), self.gram.space.data.budget.dense_rows)
        return complement.restrict(np.arange(len(far))) if is_worth_forming else complement


class SchurComplement:
    """H = G_QQ − BBᵀ, where B = G_QP W^½ L⁻ᵀ and LLᵀ is what `ByRows` factorises (eqs. 19.3–19.5).

    Few multipliers are ever non-zero, so a row of B is computed only when the solver first needs it.
    """

    def __init__(self, side: ByRows, ridge: float, far: Indices) -> None:
        self.side, self.ridge, self.far, self.rank_bound = side, ridge, far, len(far)
        self.B, self.known = np.empty((len(far), len(side.near))), np.zeros(len(far), dtype=bool)

    def times(self, x: Matrix) -> Matrix:
        columns, gram = x.reshape(len(x), -1), self.side.gram
        beta, count = np.zeros((len(gram.rows), columns.shape[1])), columns.shape[1]
        np.add.at(beta, self.far, columns)
        z, _ = self.side.fit(np.full(count, self.ridge), np.zeros((len(self.side.near), count)), beta)
        return gram.values(z, self.far).reshape(x.shape)

    def restrict(self, chosen: Indices) -> Dense:
        side, rows = self.side, self.far[chosen]
        if len(new := chosen[~self.known[chosen]]):
            cross = side.gram.block(self.far[new], side.near)
            cross = whiten(cross * side.root.T if side.is_weighted else cross, side.system.factor(self.ridge))
            if len(new) == len(self.far):
                self.B = cross
            else:
                self.B[new] = cross
            self.known[new] = True
        H = side.gram.block(rows, rows)
        # The subtraction leaves a rounding error that could make H indefinite. Outweigh it.
        add_to_diagonal(H, 16 * EPSILON * H.diagonal())
        H -= products(self.B[as_run(chosen)])
        return Dense(H)


class ByColumns:
    """The side of the columns. It factorises SᵀWS + εΩ."""

    def __init__(self, gram: FeatureGram, squares: Squares, whitening: Matrix | None = None) -> None:
        self.gram, self.squares, self.whitening = gram, squares, whitening

        def matrix() -> Matrix:
            total = np.zeros((gram.A.shape[1],) * 2)
            for rows, weights, factor in squares.terms:
                for part in gram.scatters(rows, weights):
                    total += part if factor == 1 else factor * part
            return total

        self.system = RidgeSystem(matrix, gram.penalty)

    def fit(self, ridges: Vector, targets: Matrix, beta: Matrix) -> tuple[Matrix, None]:
        """z. The squared rows' multipliers are not needed on this side."""
        right, T = combine_rows(self.gram.A, self.squares.force(ridges, targets, beta)), self.whitening
        return (self.system.solve(ridges, right) if T is None else T @ (T.T @ right)), None

    def hessian(self, ridge: float, far: Indices) -> Hessian:
        """H for the rows Q. A few are whitened at once, and of many only those that the solver asks for."""
        if self.whitening is None and len(far) <= self.gram.A.shape[1] / 2:
            return from_features(whiten(ridge**0.5 * self.gram.A[as_run(far)], self.system.factor(ridge)))
        T = inverse_transpose(self.system.factor(ridge)) if self.whitening is None else self.whitening
        return Whitened(self.gram.A[as_run(far)], ridge**0.5 * T, is_triangular=self.whitening is None)


def eliminate(gram: Gram, squares: Squares, ridge: float | None) -> Any:
    """Choose the side. `ridge` is given if a QP follows, which needs H to be accurate."""
    if not isinstance(gram, FeatureGram):
        return ByRows(gram, squares)
    if gram.space.data.leaves_one_out:
        return ByEigenvectors(gram, squares)
    if gram.penalty is None and ridge is not None and len(squares.rows):
        S = gram.A[as_run(squares.rows)]
        # Both SᵀS and SSᵀ carry an error near ε_machine·‖S‖². It must be small beside the ridge.
        if EPSILON * np.vdot(S, S) > 1e-6 * ridge:
            weighted = np.sqrt(squares.weights)[:, None] * S
            return ByColumns(gram, squares, whitening_by_qr(weighted, gram.A, ridge))
    is_wide = gram.penalty is None and len(squares.rows) < gram.A.shape[1]
    return ByRows(gram, squares) if is_wide else ByColumns(gram, squares)
