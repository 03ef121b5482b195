"""Hessians that are never formed whole (chapter 19). A solver multiplies by one, or restricts it to a part.

`hessians` says what their methods do.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from twinsphere.arrays import Indices, Matrix, Vector, as_run, row_blocks
from twinsphere.linalg import add_products
from twinsphere.solvers.hessians import (
    Dense,
    Hessian,
    LowRank,
    combine_rows,
    from_features,
    used_rows,
    with_diagonal,
)
from twinsphere.threads import threads_for


@dataclass
class Whitened:
    """H = ΦΦᵀ with Φ = A @ whitening, where only the rows of Φ that a solver asks for are formed."""

    A: Matrix
    whitening: Matrix | None = None
    """The identity by default."""
    is_triangular: bool = False
    """Whether `whitening` is upper triangular, which nearly halves the work."""

    def __post_init__(self) -> None:
        self.latest = np.zeros(0, dtype=np.intp), np.zeros((0, 0))

    @property
    def rank_bound(self) -> int:
        return min(self.A.shape if self.whitening is None else (len(self.A), self.whitening.shape[1]))

    def weights(self, x: Matrix) -> Matrix:
        """The vector w for which H @ x = A @ w."""
        combined = combine_rows(self.A, x)
        return combined if self.whitening is None else self.whitening @ (self.whitening.T @ combined)

    def times(self, x: Matrix) -> Matrix:
        return self.A @ self.weights(x)

    def restrict(self, chosen: Indices) -> Dense | LowRank:
        if self.whitening is None:
            return from_features(self.A if len(chosen) == len(self.A) else self.A[chosen])
        features = np.empty((len(chosen), self.whitening.shape[1]))
        # One working set shares its free variables with the next.
        is_known = np.isin(chosen, self.latest[0])
        if is_known.any():
            features[is_known] = self.latest[1][self.latest[0].searchsorted(chosen[is_known])]
        new = np.flatnonzero(~is_known)
        for block in row_blocks(len(new), self.A.shape[1], cells=2**21):
            features[as_run(new[block])] = self._whitened(self.A[as_run(chosen[new[block]])], self.whitening)
        self.latest = chosen, features
        return from_features(features)

    def _whitened(self, rows: Matrix, whitening: Matrix) -> Matrix:
        result, width = np.empty((len(rows), whitening.shape[1])), whitening.shape[1]
        step = max(128, width // 6 + 1) if self.is_triangular else width
        with threads_for(rows.size * width):
            for start in range(0, width, step):
                end = start + step if self.is_triangular else len(whitening)
                result[:, start : start + step] = rows[:, :end] @ whitening[:end, start : start + step]
        return result


@dataclass
class OnDemand:
    """H as a function of row numbers, so that its entries are computed when they are needed."""

    size: int
    block: Callable[[Indices], Matrix]
    """`block(chosen)` is H[chosen, chosen]."""
    combine: Callable[[Indices, Matrix], Matrix]
    """`combine(columns, x)` is H[:, columns] @ x."""
    takes_turns: bool = False
    """Whether working sets visit every free variable before any again. That helps if H is nearly diagonal."""

    @property
    def rank_bound(self) -> int:
        return self.size

    def times(self, x: Matrix) -> Matrix:
        used = used_rows(x)
        return self.combine(used, x[used]) if len(used) else np.zeros_like(x)

    def restrict(self, chosen: Indices) -> Dense:
        return Dense(self.block(chosen))


@dataclass
class Shifted:
    """H + diag(shift), as a squared hinge gives."""

    unshifted: Hessian
    shift: Vector

    @property
    def rank_bound(self) -> int:
        return self.unshifted.rank_bound

    def times(self, x: Matrix) -> Matrix:
        return self.unshifted.times(x) + (self.shift * x.T).T

    def restrict(self, chosen: Indices) -> Dense | LowRank:
        return with_diagonal(self.unshifted.restrict(chosen), self.shift[chosen])


@dataclass
class Widened:
    """H + uuᵀ for one more feature u, as a free bias gives."""

    narrow: Hessian
    feature: Vector

    @property
    def rank_bound(self) -> int:
        return min(self.narrow.rank_bound + 1, len(self.feature))

    def times(self, x: Matrix) -> Matrix:
        return self.narrow.times(x) + np.multiply.outer(self.feature, self.feature @ x)

    def restrict(self, chosen: Indices) -> Dense | LowRank:
        part, feature = self.narrow.restrict(chosen), self.feature[chosen, None]
        if isinstance(part, Dense):
            return Dense(add_products(part.matrix.copy(), feature))
        return LowRank(np.hstack([part.features, feature]))
