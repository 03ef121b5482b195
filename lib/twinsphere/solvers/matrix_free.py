"""A Hessian of sparse rows that is only ever multiplied, so that it takes no more memory than they do."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from twinsphere.arrays import Indices, Matrix, Vector, add_to_diagonal
from twinsphere.linalg import cholesky, solve_cholesky
from twinsphere.solvers.conjugate import conjugate_steps
from twinsphere.solvers.hessians import Dense
from twinsphere.sparse import SparsePairs, row_numbers, squared_lengths, with_values

LAXITY = 0.1
"""Smoothing divides the residual of a Newton step by the shift. That may be this fraction of the step."""
MAX_STEPS = 2000
NARROW, HEAVY = 1000, 100
"""The preconditioner takes every column of a narrow matrix, and the heaviest of any other."""
MAX_DENSE_CELLS = 15_000**2


@dataclass
class MatrixFree:
    """H = ΦΦᵀ + diag(shift). Φ is the sparse rows A minus their `centre`, with a column of ones if `bias`."""

    A: Any
    centre: Vector
    bias: bool
    shift: Vector | None = None

    @property
    def rank_bound(self) -> int:
        return self.A.shape[0]

    def rows(self, chosen: Indices) -> "MatrixFree":
        """H[chosen, chosen], still unformed."""
        return replace(self, A=self.A[chosen], shift=None if self.shift is None else self.shift[chosen])

    def combine(self, x: Matrix) -> Matrix:
        """Φᵀ @ x."""
        total = x.sum(axis=0)
        w = self._transposed @ x - np.multiply.outer(self.centre, total)
        return np.concatenate([w, total[None]]) if self.bias else w

    def values(self, z: Matrix) -> Matrix:
        """Φ @ z."""
        w = z[: len(self.centre)]
        return self.A @ w + (self.bias * z[-1] - self.centre @ w)

    def times(self, x: Matrix) -> Matrix:
        product = self.values(self.combine(x))
        return product if self.shift is None else product + (self.shift * x.T).T

    def diagonal(self) -> Vector:
        return squared_lengths(self.A, self.centre) + self.bias + (0 if self.shift is None else self.shift)

    def block(self, first: Indices, second: Indices) -> Matrix:
        """ΦΦᵀ[first, second]."""
        if len(first) * len(second) > MAX_DENSE_CELLS:
            raise ValueError(
                f"{len(first):,} sparse rows are too many for a model or a solver that needs their whole "
                "matrix of products (the limit is 15,000)"
            )
        A, B = self.A[first], self.A[second]
        block = SparsePairs(B).products(A)
        block -= (A @ self.centre)[:, None]
        block -= B @ self.centre - self.centre @ self.centre - self.bias
        return block

    def restrict(self, chosen: Indices) -> Dense:
        block = self.block(chosen, chosen)
        return Dense(block if self.shift is None else block + np.diag(self.shift[chosen]))

    def solve(self, chosen: Indices, shift: float, right: Matrix, extra: Matrix | None = None) -> Matrix:
        """As `Dense.solve`, by conjugate gradients."""
        part = self.rows(chosen)
        precondition = part._preconditioner(shift, extra)

        def times(x: Vector) -> Vector:
            return part.times(x) + shift * x + (0 if extra is None else extra @ (x @ extra))

        def solved(column: Vector) -> Vector:
            for step, (x, residual, size) in enumerate(conjugate_steps(times, column, precondition)):
                if step == 0:
                    rounding = 1e-28 * size
                is_near = residual @ residual <= (LAXITY * shift) ** 2 * (x @ x)
                if is_near or size <= rounding or step == MAX_STEPS:
                    break
            return x

        return np.column_stack([solved(column) for column in right.T])

    def _preconditioner(self, shift: float, extra: Matrix | None) -> Callable[[Vector], Vector]:
        """Multiplies by (D + FFᵀ)⁻¹, through the Woodbury identity (eq. 19.3).

        F holds the heaviest columns of Φ, which cause the largest eigenvalues. D is the diagonal of the rest.
        """
        n, d = self.A.shape
        columns = np.sort(
            np.argsort(np.bincount(self.A.indices, self.A.data**2, d))[-(d if d <= NARROW else HEAVY) :]
        )
        B, centre = self.A[:, columns], self.centre[columns]
        heavy, whole = MatrixFree(B, centre, self.bias), self.diagonal()
        inverse = 1 / np.maximum(whole - heavy.diagonal() + shift, 1e-8 * whole.max())
        extra = np.zeros((n, 0)) if extra is None else extra

        def combine(x: Matrix) -> Matrix:
            return np.concatenate([heavy.combine(x), extra.T @ x])

        # FᵀD⁻¹F. Its columns for B come from sparse products, and those for the ones and `extra` from dense.
        weighted = with_values(B, B.data * inverse[row_numbers(B)])
        sums = weighted.sum(axis=0)
        top = (B.T @ weighted).toarray() - np.outer(centre, sums)
        left = np.vstack([top, sums[None][: int(self.bias)], (weighted.T @ extra).T]) - np.outer(
            combine(inverse), centre
        )
        right = combine(inverse[:, None] * np.hstack([np.ones((n, int(self.bias))), extra]))
        factor, size = cholesky(add_to_diagonal(np.hstack([left, right]), 1.0)), len(columns) + self.bias

        def precondition(residual: Vector) -> Vector:
            t = solve_cholesky(factor, combine(inverse * residual))
            return inverse * (residual - heavy.values(t[:size]) - extra @ t[size:])

        return precondition

    @cached_property
    def _transposed(self) -> Any:
        return self.A.T
