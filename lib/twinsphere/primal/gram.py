"""The Gram matrix G of a problem's rows E, which its regulariser defines (chapter 19).

| Regulariser | f | G |
|---|---|---|
| Feature norm | K(x, E)v | K(E, E) |
| Coefficient norm | K(x, E)v | K(E, E)² |
| Linear kernel | x·w | EEᵀ |

A penalised bias adds 1 to every entry. Here z is (v; b), or v alone if the bias is not penalised. Rows are
given by their positions in E.
"""

from collections.abc import Iterator
from functools import cached_property, reduce
from operator import iadd
from typing import Any

import numpy as np

from twinsphere.arrays import Indices, Matrix, Vector, as_run, products, row_blocks, submatrix
from twinsphere.linalg import cholesky, pivoted_cholesky, whiten
from twinsphere.primal.columns import KernelColumns
from twinsphere.primal.landmarks import LEAST_PIVOT
from twinsphere.primal.space import Space
from twinsphere.primal.sparse_gram import SparseGram
from twinsphere.solvers.hessians import Dense, Hessian, combine_rows
from twinsphere.solvers.implicit import OnDemand, Whitened
from twinsphere.solvers.ridge import outweigh_rounding
from twinsphere.sparse import dense, is_sparse


class KernelGram:
    """G = K(E, E): the feature norm with the full kernel. Its entries are computed when they are needed."""

    def __init__(self, space: Space, rows: Indices, bias: bool) -> None:
        self.space, self.rows, self.basis, self.bias = space, rows, rows, bias

    def block(self, first: Indices, second: Indices) -> Matrix:
        """G[first, second], as a new matrix."""
        block = self.space.block(self.rows[first], self.rows[second])
        return np.add(block, 1.0, out=block) if self.bias else block

    def hessian(self, chosen: Indices) -> Hessian:
        """G[chosen, chosen]."""
        if len(chosen) <= self.space.data.budget.dense_rows:
            return Dense(self.block(chosen, chosen))
        columns = KernelColumns(self.space.kernel, self.space.data.X[self.rows[chosen]])
        return OnDemand(
            len(chosen),
            lambda part: self.block(chosen[part], chosen[part]),
            lambda part, x: columns.times(part, x) + self.bias * x.sum(axis=0),
            takes_turns=is_sparse(columns.X),  # sparse rows are nearly orthogonal
        )

    def coefficients(self, beta: Matrix) -> Matrix:
        """The z of f = Gβ."""
        return np.vstack([beta, beta.sum(axis=0)]) if self.bias else beta

    def values(self, z: Matrix, chosen: Indices) -> Matrix:
        """f on some rows."""
        values = self.space.times(self.rows[chosen], self.basis, z[: len(self.basis)])
        return values + z[-1] if self.bias else values

    def weights(self, z: Matrix) -> Matrix:
        """v."""
        return z[: len(self.basis)]

    def squared_norms(self, z: Matrix) -> tuple[Vector, Vector]:
        """‖w‖², and the regulariser's own squared norm of v."""
        used = np.flatnonzero((v := self.weights(z)).any(axis=1))
        squared = np.vecdot(v[used].T, self.space.times(self.basis[used], self.basis[used], v[used]).T)
        return squared, squared


class FeatureGram:
    """G = AΩ⁻¹Aᵀ, where f = Az on E and the regulariser is ½zᵀΩz. Only landmarks have an Ω other than I."""

    def __init__(self, space: Space, rows: Indices, norm: str, bias: bool, centred: bool) -> None:
        self.space, self.rows, self.bias, data = space, rows, bias, space.data
        self.n_training = int(rows.searchsorted(data.n_rows))  # any other points come last
        self.has_row_basis = norm == "coefficients" and not space.kernel.is_linear and space.landmarks is None
        self.penalty: Matrix | None = None
        self.root_weights: Vector | None = None
        self._whole: Matrix | None = None
        self._asked_for, self._scatters = 0, dict[Any, Matrix]()
        sample_weights = data.weights[rows[: self.n_training]]
        if space.kernel.is_linear:
            self.basis, self.A = np.arange(data.X.shape[1]), np.ones((len(rows), data.X.shape[1] + bias))
            np.subtract(dense(data.X[as_run(rows)]), space.origin * centred, out=self.A[:, : len(self.basis)])
        elif self.has_row_basis:
            self.basis = rows[: self.n_training]
            self.A = space.block(rows, self.basis, ones=bias)
            if (sample_weights != 1).any():  # w copies of a row would share its v, at the cost v²/w
                self.root_weights = np.sqrt(sample_weights)
                self.A[:, : len(self.basis)] *= self.root_weights
        else:
            own = space.landmarks_for(rows)
            square = space.block(own, own)
            kept = pivoted_cholesky(square.copy(), LEAST_PIVOT * square.diagonal().max())[0]
            kept = np.sort(kept) if len(kept) else np.zeros(1, dtype=np.intp)
            self.basis, self.among_landmarks = own[kept], submatrix(square, kept, kept)
            self.A = space.block(rows, self.basis, ones=bias)
            self.penalty = np.eye(self.A.shape[1])
            if self.among_landmarks.any():
                self.penalty[: len(kept), : len(kept)] = self._landmark_penalty(norm, sample_weights)

    def _landmark_penalty(self, norm: str, sample_weights: Vector) -> Matrix:
        """Ω for which the problem is the exact one under the Nyström approximation of the kernel.

        The feature norm has Ω = K(L, L). The coefficient norm has K(L, L) (AᵀA)⁻¹ K(L, L).
        """
        if norm == "feature":
            return self.among_landmarks
        size = len(self.basis)
        scatter = np.zeros((size, size))
        for part in self.scatters(np.arange(self.n_training), sample_weights):
            scatter += part[:size, :size]
        return products(whiten(self.among_landmarks.copy(), cholesky(outweigh_rounding(scatter))))

    def scatters(self, chosen: Indices, weights: Vector) -> Iterator[Matrix]:
        """SᵀWS for the rows S = A[chosen], in parts to be added. That of a whole bundle is kept."""
        bundles = self._bundles[chosen]
        counts = np.bincount(bundles)
        is_whole = (counts == np.bincount(self._bundles)[: len(counts)]) & (counts >= self.A.shape[1] / 2)
        if (is_left := ~is_whole[bundles]).any():
            yield self._scatter(chosen[is_left], weights[is_left])
        for number in np.flatnonzero(is_whole):
            part = chosen[bundles == number], weights[bundles == number]
            key = part[0].tobytes(), part[1].tobytes()
            if key not in self._scatters:
                self._scatters[key] = self._scatter(*part)
            yield self._scatters[key]

    @cached_property
    def _bundles(self) -> Indices:
        """Each row's bundle: a class, or several if they are so small that SᵀS would outgrow their rows."""
        sizes, numbers, held = np.bincount(self.space.data.classes_of(self.rows)), [0], 0
        for size in sizes:
            is_full = (held := held + size) >= self.A.shape[1] / 2
            numbers.append(numbers[-1] + is_full)
            held *= not is_full
        return np.repeat(numbers[:-1], sizes)

    def _scatter(self, chosen: Indices, weights: Vector) -> Matrix:
        if (weights == 1).all() and isinstance(run := as_run(chosen), slice):
            return products(self.A[run].T)
        blocks = row_blocks(len(chosen), self.A.shape[1], cells=2**23)  # a weighted copy is made of each
        parts = (products((np.sqrt(weights[b])[:, None] * self.A[as_run(chosen[b])]).T) for b in blocks)
        return reduce(iadd, parts)

    def block(self, first: Indices, second: Indices) -> Matrix:
        """G[first, second], as a new matrix. Once much of G has been asked for, it is computed whole."""
        # A block off the diagonal says that a QP has begun, which will ask for most of the rest.
        self._asked_for += len(first) * len(second) * (1 if first is second else 16)
        if self._whole is None and (self._asked_for >= len(self.A) ** 2 or len(self.A) < 200):
            self._whole = products(self.A)
        if self._whole is not None:
            return submatrix(self._whole, first, second)
        return products(self.A[as_run(first)], None if first is second else self.A[as_run(second)])

    def hessian(self, chosen: Indices) -> Hessian:
        """G[chosen, chosen], if Ω = I."""
        if self.space.kernel.is_linear or len(chosen) > self.space.data.budget.dense_rows:
            return Whitened(self.A[as_run(chosen)])
        return Dense(self.block(chosen, chosen))

    def coefficients(self, beta: Matrix) -> Matrix:
        """The z of f = Gβ, if Ω = I."""
        return combine_rows(self.A, beta)

    def values(self, z: Matrix, chosen: Indices) -> Matrix:
        """f on some rows."""
        run = as_run(chosen)
        return self.A[run] @ z if isinstance(run, slice) else (self.A @ z)[chosen]

    def weights(self, z: Matrix) -> Matrix:
        """v, or w with the linear kernel."""
        v = z[: len(self.basis)]
        return v if self.root_weights is None else self.root_weights[:, None] * v

    def squared_norms(self, z: Matrix) -> tuple[Vector, Vector]:
        """‖w‖², and the regulariser's own squared norm of v."""
        size = len(self.basis)
        v = z[:size]
        own = np.vecdot(v.T, (v if self.penalty is None else self.penalty[:size, :size] @ v).T)
        if self.space.kernel.is_linear:
            return own, own
        images = (self.A[:size, :size] if self.penalty is None else self.among_landmarks) @ v
        return np.vecdot(self.weights(z).T, images.T), own

    def column_sizes(self) -> Vector:
        """The largest absolute value of each feature."""
        return np.abs(self.A[:, : len(self.basis)]).max(axis=0)


Gram = KernelGram | FeatureGram | SparseGram


def make_gram(space: Space, rows: Indices, norm: str, bias: bool, centred: bool) -> Gram:
    """G for the rows E, which are distinct and in order."""
    if space.has_sparse_features:
        return SparseGram(space, rows, bias, centred)
    has_features = space.kernel.is_linear or space.landmarks is not None or space.data.leaves_one_out
    if norm == "feature" and not has_features:
        return KernelGram(space, rows, bias)
    return FeatureGram(space, rows, norm, bias, centred)
