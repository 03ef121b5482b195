"""Every model is a few functions f(x) = K(x, basis)·weights + bias, and a rule that compares them.

This is eq. 1.8 of chapter 1, with `weights` for v and `bias` for b.
"""

import warnings
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from twinsphere.arrays import Indices, Matrix, Vector
from twinsphere.errors import DegenerateWarning
from twinsphere.linalg import sparse_columns
from twinsphere.primal.batch import all_values, by_columns
from twinsphere.primal.rows import Rows
from twinsphere.primal.space import Space
from twinsphere.sparse import dense

SIGNED, LENGTHS = ("weights", "bias", "multipliers", "left_out"), ("norm", "coefficient_norm")


@dataclass(eq=False)
class Function:
    """The solution of a problem. Call it on `Rows` for its values. It can be negated, scaled and shifted.

    Attributes:
        basis: The rows that it is written in; with the linear kernel, the column numbers.
        weights: Their coefficients.
        bias: Its constant.
        scale: Its unit in the decision rule: a plane's norm, a sphere's squared radius, or 1.
        norm: ‖w‖ in feature space, if it was asked for.
        coefficient_norm: The norm that the regulariser takes of it, without the bias, likewise.
        rows: The rows that have multipliers.
        multipliers: Their multipliers, signed as they enter the function.
        levels: The Lagrange multiplier λ of each equality constraint of the dual.
        is_zero: Whether the dual's optimum is w = 0, in a problem that minimises ‖w‖.
        gap: The relative duality gap. It is NaN for a closed form.
        converged: Whether the solver reached its tolerance.
        left_out: Under leave-one-out, how much its value at each training row changes without that row.
    """

    space: Space = field(repr=False)
    basis: Indices
    weights: Any
    bias: Any
    scale: Any = 1.0
    norm: Any = None
    coefficient_norm: Any = None
    rows: Indices = field(default_factory=lambda: np.zeros(0, dtype=np.intp))
    multipliers: Any = field(default_factory=lambda: np.zeros(0))
    levels: tuple[Any, ...] = ()
    is_zero: Any = False
    gap: Any = np.nan
    converged: Any = True
    left_out: Any = None

    __array_ufunc__ = None  # so that a NumPy number times a function comes to `__rmul__`

    def __post_init__(self) -> None:
        self._planes: dict[str, Function] = {}

    def __call__(self, rows: Rows) -> Any:
        return by_columns(lambda v: self.space.times(rows.numbers, self.basis, v), self.weights) + self.bias

    def as_plane(self, distance: str) -> "Function":
        """The function with the scale in which |f| is a distance (eqs. 6.11 and 6.15). See `PlaneModel`."""
        if distance not in self._planes:
            norm = self.coefficient_norm if distance == "coefficients" else self.norm
            is_flat = norm * self.space.extent <= 1e-10 * abs(self.bias)
            if all_values(is_flat).any():
                message = "a plane has no direction (w = 0), so its norm is taken as 1"
                warnings.warn(message, DegenerateWarning, stacklevel=2)
                norm = norm * (1.0 - is_flat) + is_flat
            self._planes[distance] = self.changed(scale=1.0 if distance == "functional" else norm)
        return self._planes[distance]

    def changed(self, **changes: Any) -> "Function":
        """A copy with other values of some attributes."""
        copy = object.__new__(Function)
        vars(copy).update(vars(self), _planes={}, **changes)
        return copy

    def __mul__(self, factor: Any) -> "Function":
        own = {name: value for name in SIGNED + LENGTHS if (value := getattr(self, name)) is not None}
        return self.changed(
            **{name: v * (factor if name in SIGNED else abs(factor)) for name, v in own.items()}
        )

    __rmul__ = __mul__

    def __truediv__(self, divisor: Any) -> "Function":
        return self * (1 / divisor)

    def __neg__(self) -> "Function":
        return self.changed(**{name: -value for name in SIGNED if (value := getattr(self, name)) is not None})

    def __add__(self, constant: Any) -> "Function":
        bias = self.bias + constant  # what is left of two that cancel is only rounding error
        return self.changed(bias=bias * (abs(bias) > 1e-13 * abs(self.bias)))


def inner_products(functions: list[Function]) -> Matrix:
    """w·w′ in feature space, for every two of the functions."""
    space = functions[0].space
    everything = functions[0].basis if space.kernel.is_linear else None
    basis, weights = side_by_side([(f.basis, np.asarray(f.weights)) for f in functions], everything)
    weights = dense(weights)
    return weights.T @ (weights if space.kernel.is_linear else space.times(basis, basis, weights))


def side_by_side(columns: list[tuple[Indices, Vector]], keep: Indices | None = None) -> tuple[Indices, Any]:
    """Gather sparse columns, each given as (row numbers, values), into one matrix.

    Returns:
        The row numbers that are in use (or `keep`), and the matrix with a row for each of them. It
        is a SciPy sparse array if it is large and nearly empty, as it is with many classes.
    """
    rows, values = (np.concatenate(part) for part in zip(*columns))
    owners = np.repeat(np.arange(len(columns)), [len(numbers) for numbers, _ in columns])
    nonzero = values != 0
    rows, values, owners = rows[nonzero], values[nonzero], owners[nonzero]
    used = np.unique(rows) if keep is None else keep
    places, shape = (np.searchsorted(used, rows), owners), (len(used), len(columns))
    if shape[0] * shape[1] > max(200_000, 20 * len(values)):
        return used, sparse_columns(values, *places, shape)
    matrix = np.zeros(shape)
    np.add.at(matrix, places, values)
    return used, matrix
