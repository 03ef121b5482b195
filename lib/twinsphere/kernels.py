"""Kernels: inner products in a feature space, computed from the inputs alone (chapter 1)."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from twinsphere.arrays import Matrix, Vector, row_blocks
from twinsphere.linalg import absolute_distances, squared_distances
from twinsphere.sparse import (
    SparsePairs,
    alike,
    dense,
    full_columns,
    is_sparse,
    row_numbers,
    split,
    squared_lengths,
)
from twinsphere.threads import for_each_block
from twinsphere.wild_cells import ordinary_limits

KernelFunction: TypeAlias = Callable[[Matrix, Matrix], Matrix]
KERNEL_NAMES = ("rbf", "linear", "poly", "laplace", "precomputed")
HAS_WIDTH = ("rbf", "poly", "laplace")


def linear(X: Matrix, Z: Matrix) -> Matrix:
    """x·x′ for every row x of X and x′ of Z."""
    return dense(X @ Z.T)


def polynomial(X: Matrix, Z: Matrix, sigma: float = 1.0, degree: int = 3, coef0: float = 1.0) -> Matrix:
    """(x·x′/(2σ²) + coef0)^degree for every row x of X and x′ of Z (eq. 1.13)."""
    return (linear(X, Z) / (2 * sigma**2) + coef0) ** degree


def gaussian(X: Matrix, Z: Matrix, sigma: float = 1.0) -> Matrix:
    """exp(−‖x − x′‖²/(2σ²)) for every row x of X and x′ of Z (eq. 1.14)."""
    X, Z = alike(X, Z)
    return Kernel("rbf", sigma).against(Z)(X)


def laplace(X: Matrix, Z: Matrix, sigma: float = 1.0) -> Matrix:
    """exp(−‖x − x′‖₁/σ) for every row x of X and x′ of Z. In scikit-learn's `laplacian_kernel`, γ is 1/σ."""
    return Kernel("laplace", sigma)(X, Z)


def gaussian_against(Z: Matrix, sigma: float) -> Callable[[Matrix], Matrix]:
    """The function X ↦ gaussian(X, Z, σ), with the work on Z done once."""
    # Expanding ‖x − x′‖² (eq. 1.2) subtracts large numbers unless the origin is among the data.
    centre, unit = Z.mean(axis=0), sigma * 2**0.5

    def extended(rows: Matrix) -> Matrix:
        """[u, −‖u‖², 1], where u is the row measured from the centre in units of σ√2."""
        result = np.ones((len(rows), rows.shape[1] + 2))
        u = np.divide(rows - centre, unit, out=result[:, :-2])
        result[:, -2] = -np.einsum("ij,ij->i", u, u)
        return result

    # Against [2u′, 1, −‖u′‖²] for each row of Z, one matrix product gives the whole exponent.
    right = extended(Z)
    right[:, :-2] *= 2
    right[:, -2:] = right[:, :-3:-1].copy()
    spread_out = right[:, -1].min() < -1e4

    def block(X: Matrix) -> Matrix:
        # Over very many widths, centring is not enough, and the differences themselves are taken.
        exponent = squared_distances(X, Z) / -(unit**2) if spread_out else extended(X) @ right.T
        return np.exp(exponent, out=exponent)

    return block


def scale_sigma(X: Matrix, weights: Vector | None = None, kernel: Any = "rbf") -> float:
    """The width for which 2σ² is the sum of the features' variances (eq. 1.16), or 1 if no feature varies.

    For the kernel "laplace", σ is the sum of the features' mean absolute deviations from their means.
    An extreme outlier counts as the nearest ordinary cell of its column.
    """
    power = 1 if kernel == "laplace" else 2
    spread = _sparse_spread(X, weights, power) if is_sparse(X) else _spread(X, weights, power)
    return (spread if power == 1 else (spread / 2) ** 0.5) or 1.0


def _spread(X: Matrix, weights: Vector | None, power: int) -> float:
    """The mean over the rows of Σ |x − mean|^power."""
    shifted = X.clip(*ordinary_limits(X if weights is None or weights.all() else X[weights > 0]))
    shifted = shifted - shifted[0]  # so that a constant column is exactly zero
    deviations = shifted - np.average(shifted, axis=0, weights=weights)
    sums = squared_lengths(deviations) if power == 2 else np.abs(deviations).sum(axis=1)
    return float(np.average(sums, weights=weights))


def _sparse_spread(X: Any, weights: Vector | None, power: int) -> float:
    full, rest = split(X, full_columns(X))  # only a full column can have extreme outliers
    shares = np.full(len(full), 1 / len(full)) if weights is None else weights / weights.sum()
    mean = shares @ rest
    own = mean[rest.indices]
    # First as if every cell were zero, and then what the stored cells change.
    change = shares[row_numbers(rest)] @ (np.abs(rest.data - own) ** power - np.abs(own) ** power)
    return _spread(full, weights, power) + float((np.abs(mean) ** power).sum() + change)


@dataclass(frozen=True)
class Kernel:
    """A kernel k (eq. 1.6) with its parameters fixed. Call it on two arrays of rows, A and B, for K(A, B).

    Attributes:
        function: "rbf", "linear", "poly", "laplace", or a function of two arrays of rows. With "precomputed",
            A holds kernel values, and B is one column with the numbers of the columns to take from it.
        sigma: The width σ of the Gaussian or Laplace kernel, and the scale of the polynomial one.
        degree: The polynomial's degree.
        coef0: The polynomial's constant.
    """

    function: str | KernelFunction = "rbf"
    sigma: float = 1.0
    degree: int = 3
    coef0: float = 1.0

    @property
    def is_linear(self) -> bool:
        """Whether the feature space is the input space."""
        return self.function == "linear"

    @property
    def is_precomputed(self) -> bool:
        """Whether the user gives the kernel's values in place of the features."""
        return self.function == "precomputed"

    def __hash__(self) -> int:
        return hash((self.sigma, self.degree, self.coef0))  # a user's function need not be hashable

    def __call__(self, X: Matrix, Z: Matrix) -> Matrix:
        X, Z = alike(X, Z)
        n, m = X.shape[0], Z.shape[0]
        return self.against(Z)(X) if n * m <= 2**18 else self.fill(np.empty((n, m)), X, Z)

    def against(self, Z: Matrix) -> Callable[[Matrix], Matrix]:
        """The function X ↦ K(X, Z), for use on many blocks of rows. They must be dense or sparse as Z is."""
        if self.is_precomputed:
            return lambda X: dense(X[:, dense(Z)[:, 0].astype(np.intp)])
        if is_sparse(Z) and self.function in KERNEL_NAMES:
            return partial(self._of_sparse_rows, SparsePairs(Z))
        if self.function == "laplace":
            return lambda X: _decay(absolute_distances(X, Z), self.sigma)
        if self.function == "rbf":
            return gaussian_against(Z, self.sigma)
        if self.function == "linear":
            return partial(linear, Z=Z)
        if self.function == "poly":
            return partial(
                checked, partial(polynomial, sigma=self.sigma, degree=self.degree, coef0=self.coef0), Z=Z
            )
        if not callable(self.function):
            raise ValueError(f"kernel must be one of {KERNEL_NAMES} or a callable, not {self.function!r}")
        return partial(checked, self.function, Z=Z)

    def _of_sparse_rows(self, pairs: SparsePairs, X: Matrix) -> Matrix:
        if self.function == "rbf":
            return _decay(pairs.squared_distances(X), 2 * self.sigma**2)
        if self.function == "laplace":
            return _decay(pairs.absolute_distances(X), self.sigma)
        products, unit = pairs.products(X), 2 * self.sigma**2
        if self.is_linear:
            return products
        return checked(lambda *_: (products / unit + self.coef0) ** self.degree, X, pairs.full)

    def times(self, X: Matrix, Z: Matrix, weights: Any) -> Matrix:
        """K(X, Z) @ weights, a block of rows at a time, so that K(X, Z) is never held whole (eq. 1.8)."""
        result = np.zeros((X.shape[0], *weights.shape[1:]))
        if Z.shape[0]:
            self.fill(result, X, Z, lambda block: block @ weights)
        return result

    def fill(
        self, out: Matrix, X: Matrix, Z: Matrix, then: Callable[[Matrix], Matrix] | None = None
    ) -> Matrix:
        """Write K(X, Z) into `out`, or `then` of it, in blocks of rows that fit the CPU's cache."""
        X, Z = alike(X, Z)
        against, n, m = self.against(Z), X.shape[0], Z.shape[0]

        def work(rows: slice) -> None:
            block = against(X[rows])
            out[rows] = then(block) if then else block

        size = 2**20 if is_sparse(X) else 2**17  # each step on sparse rows has a large fixed cost
        for_each_block(work, row_blocks(n, m, cells=max(size, 64 * m)), self.parallel_cells(n, m))
        return out

    def parallel_cells(self, n: int, m: int) -> int:
        """How many cells of an n by m block threads may share. A user's function need not be thread-safe."""
        return 0 if callable(self.function) else n * m

    def diagonal(self, X: Matrix, origin: Vector | None = None) -> Vector:
        """k(x, x) for each row. The linear kernel measures x from the `origin`."""
        if self.function in ("rbf", "laplace"):
            return np.ones(X.shape[0])
        if self.function == "linear":
            return squared_lengths(X, origin)
        if self.is_precomputed:
            raise ValueError("kernel='precomputed' does not give k(x, x) of new rows")
        blocks = row_blocks(X.shape[0], 1, cells=64)
        return np.concatenate([self(X[rows], X[rows]).diagonal() for rows in blocks])

    def sizes(self, X: Matrix) -> Vector:
        """About how large each row's kernel values are, which sets the size of their rounding errors."""
        return np.abs(dense(X)).max(axis=1) if self.is_precomputed else np.abs(self.diagonal(X))


def _decay(distances: Matrix, unit: float) -> Matrix:
    """exp(−distances/unit), made in place."""
    return np.exp(np.divide(distances, -unit, out=distances), out=distances)


def checked(function: KernelFunction, X: Matrix, Z: Matrix) -> Matrix:
    """Call a kernel that can go wrong, and say so if it does."""
    with np.errstate(over="ignore"):
        K = np.array(dense(function(X, Z)), dtype=float, order="C")
    if K.shape != (shape := (X.shape[0], Z.shape[0])):
        raise ValueError(f"kernel(X, Z) must return a matrix of shape {shape}, not {K.shape}")
    if not np.abs(K).max(initial=0.0) < 1e120:
        raise ValueError("the kernel gave NaN or a huge value; scale the features, or lower the degree")
    return K
