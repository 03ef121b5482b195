"""What a solver asks of a positive semi-definite matrix H, and the two forms of it that can be factorised.

See chapters 2 and 19. The other forms are in `implicit` and `matrix_free`.
Here `x` is whatever H multiplies, usually α, and `A` is any matrix of rows.
"""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from twinsphere.arrays import (
    Indices,
    Matrix,
    Vector,
    add_to_diagonal,
    products,
    submatrix,
)
from twinsphere.linalg import add_products, cholesky, solve_cholesky, symmetric_times

SMALL = 100
"""A square matrix of this size is very fast to factorise, whatever its rank."""


class Hessian(Protocol):
    """What the solvers ask of H."""

    @property
    def rank_bound(self) -> int:
        """A number that the rank of H, apart from a diagonal shift, does not exceed."""

    def times(self, x: Matrix) -> Matrix:
        """H @ x, for a vector or for a matrix of columns."""

    def restrict(self, chosen: Indices) -> "Dense | LowRank":
        """The rows and columns `chosen` (distinct, ascending), in a form that can be factorised."""


def used_rows(x: Matrix) -> Indices:
    """The rows of x that are not zero. Most multipliers are zero, and cost nothing if skipped."""
    return np.flatnonzero(x if x.ndim == 1 else x.any(axis=1))


def combine_rows(A: Matrix, x: Matrix) -> Matrix:
    """Aᵀ @ x, skipping the zeros of x if that saves more than copying the other rows costs."""
    if A.size > 40_000 and 4 * len(used := used_rows(x)) < len(x):
        return A[used].T @ x[used]
    return A.T @ x


def solve_shifted(square: Matrix, shift: float | Vector, right: Matrix) -> Matrix:
    """Solve (square + diag(shift)) x = right by Cholesky, overwriting `square`."""
    return solve_cholesky(cholesky(add_to_diagonal(square, shift)), right)


@dataclass
class Dense:
    """H itself."""

    matrix: Matrix

    @property
    def rank_bound(self) -> int:
        return len(self.matrix)

    def diagonal(self) -> Vector:
        return self.matrix.diagonal()

    def times(self, x: Matrix) -> Matrix:
        if x.ndim == 1 and 8 * np.count_nonzero(x) > len(x):
            return symmetric_times(self.matrix, x)
        return combine_rows(self.matrix, x)

    def restrict(self, chosen: Indices) -> "Dense":
        return self if len(chosen) == len(self.matrix) else Dense(submatrix(self.matrix, chosen, chosen))

    def solve(self, chosen: Indices, shift: float, right: Matrix, extra: Matrix | None = None) -> Matrix:
        """Solve (H[chosen, chosen] + extra·extraᵀ + shift·I) x = right."""
        square = submatrix(self.matrix, chosen, chosen)
        if extra is not None:
            square = add_products(square, extra)
        return solve_shifted(square, shift, right)


@dataclass
class LowRank:
    """H = ΦΦᵀ for a tall matrix Φ of features (eq. 1.12), plus a diagonal `shift` if there is one."""

    features: Matrix
    shift: Vector | None = None

    @property
    def rank_bound(self) -> int:
        return min(self.features.shape)

    def diagonal(self) -> Vector:
        return np.einsum("ij,ij->i", self.features, self.features) + (0 if self.shift is None else self.shift)

    def times(self, x: Matrix) -> Matrix:
        product = self.features @ combine_rows(self.features, x)
        return product if self.shift is None else product + (self.shift * x.T).T

    def restrict(self, chosen: Indices) -> "Dense | LowRank":
        part = from_features(self.features if len(chosen) == len(self.features) else self.features[chosen])
        return part if self.shift is None else with_diagonal(part, self.shift[chosen])

    def solve(self, chosen: Indices, shift: float, right: Matrix, extra: Matrix | None = None) -> Matrix:
        """As `Dense.solve`, on whichever side of Φ is shorter."""
        rows = self.features[chosen] if extra is None else np.hstack([self.features[chosen], extra])
        diagonal = np.full(len(rows), shift) if self.shift is None else shift + self.shift[chosen]
        if len(rows) <= max(rows.shape[1], SMALL):
            return solve_shifted(products(rows), diagonal, right)
        # The Woodbury identity (eq. 19.3), after scaling the diagonal to 1. A small diagonal loses digits,
        # and solving again for what is left over recovers them.
        root = np.sqrt(diagonal)[:, None]
        rows /= root
        scaled = right.reshape(len(rows), -1) / root
        factor = cholesky(add_to_diagonal(products(rows.T), 1.0))
        x, left_over = np.zeros_like(scaled), scaled
        for _ in range(3):
            x += left_over - rows @ solve_cholesky(factor, rows.T @ left_over)
            left_over = scaled - rows @ (rows.T @ x) - x
            if np.abs(left_over).max() <= 1e-13 * np.abs(scaled).max():
                break
        return (x / root).reshape(right.shape)


def with_diagonal(hessian: Dense | LowRank, shift: Vector) -> Dense | LowRank:
    """H + diag(shift), in the form that H has."""
    if isinstance(hessian, Dense):
        return Dense(add_to_diagonal(hessian.matrix.copy(), shift))
    return LowRank(hessian.features, shift)


def from_features(features: Matrix) -> Dense | LowRank:
    """ΦΦᵀ, multiplied out only if that takes little more room than Φ does."""
    if len(features) <= max(2 * features.shape[1], SMALL):
        return Dense(products(features))
    return LowRank(features)
