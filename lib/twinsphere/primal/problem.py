"""A primal problem, and its dual.

    min ε·regulariser + Σ c·loss(f)

Write each loss as a maximum over β, as `terms` does, and minimise over f first. That gives f = Gβ/ε, where G
is the Gram matrix of the regulariser, and leaves

    min ½βᵀ(G/ε + diag(1/c))β − tᵀβ     subject to  c·lower ≤ β ≤ c·upper

The 1/c is there only for a squared loss. A free bias adds the constraint Σβ = 0.
"""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import reduce
from math import inf, prod
from operator import add
from typing import Any, NamedTuple

import numpy as np

from twinsphere.arrays import Vector
from twinsphere.primal import formula
from twinsphere.primal.batch import Batch, all_values, extremes, shape_of
from twinsphere.primal.dual import Dual, Multipliers
from twinsphere.primal.function import Function
from twinsphere.primal.memo import key_of
from twinsphere.primal.rows import Rows
from twinsphere.primal.solver import EXACT, Solver
from twinsphere.solvers.problem import QP


class Loss(NamedTuple):
    """factor · Σ weights · max(β(target − f) − β²/2 if squared), over lower ≤ β ≤ upper."""

    rows: Rows
    target: Any
    lower: Any
    upper: Any
    is_squared: bool
    weights: Vector | None
    factor: Any = 1.0


class Regulariser(NamedTuple):
    """factor · ½‖f‖², in some norm, and with or without the bias."""

    norm: str | None
    bias: bool
    factor: Any = 1.0


@dataclass(frozen=True, eq=False)
class Problem:
    """A sum of terms. A notebook displays it as a formula."""

    losses: tuple[Loss, ...]
    regularisers: tuple[Regulariser, ...]

    __array_ufunc__ = None  # so that a NumPy number times a problem comes to `__rmul__`

    def __add__(self, other: Any) -> "Problem":
        if isinstance(other, Problem):
            return Problem(self.losses + other.losses, self.regularisers + other.regularisers)
        return self if isinstance(other, int | float) else NotImplemented  # a constant moves no minimum

    def __mul__(self, factor: Any) -> "Problem":
        if type(factor) is not float:
            is_vector = factor.is_vector if type(factor) is Batch else np.ndim(factor)
            if is_vector or all_values(factor).dtype.kind not in "biuf":
                raise TypeError("a term is scaled by a number; give one number for each row as `weights=`")

        def scaled(term: Any) -> Any:
            old = term.factor
            return type(term)(*term[:-1], factor if type(old) is float and old == 1 else old * factor)

        return Problem(tuple(map(scaled, self.losses)), tuple(map(scaled, self.regularisers)))

    __radd__, __rmul__ = __add__, __mul__

    def __truediv__(self, divisor: Any) -> "Problem":
        return self * (1 / divisor)

    def __neg__(self) -> "Problem":
        return self * -1.0

    def __sub__(self, other: Any) -> "Problem":
        return self + -other

    @property
    def usual_norm(self) -> str:
        """The norm of a `regulariser()` that names none: that of the plane model whose rows these are."""
        return self.losses[0].rows.work.usual_norm if self.losses else "coefficients"

    def __repr__(self) -> str:
        return formula.as_text(self)

    def _repr_latex_(self) -> str:
        return formula.as_latex(self)

    def dual(self) -> QP:
        """The dual as a quadratic program, whose minimum is minus that of this problem.

        Its variables are the multipliers of the hinges, in the order of the terms. Those of `squares` have
        no bounds, so they are eliminated (eq. 6.9), unless there are no others.
        """
        return self._derive(self.usual_norm).qp()

    def solve(self, solver: Solver = EXACT, norm: str | None = None, with_norms: bool = True) -> Function:
        """The function f that minimises the problem.

        Args:
            solver: What solves the dual.
            norm: The norm of a `regulariser()` that names none. By default, `usual_norm`.
            with_norms: Whether to compute the function's norms too.
        """
        if not self.losses:
            raise ValueError("the problem has no loss, so there are no rows to learn from")
        norm = norm or self.usual_norm
        key: Hashable = tuple([tuple(map(key_of, term)) for term in self.losses + self.regularisers])
        points = prod(shape_of(*(number for term in self.losses for number in term)))
        cells = 2 * points * sum(len(loss.rows) for loss in self.losses)
        functions = self.losses[0].rows.work.functions
        return functions.get(
            (key, solver, norm, with_norms), lambda: self._derive(norm).solve(solver, with_norms), cells
        )

    def _derive(self, usual_norm: str) -> Dual:
        """The dual in β/ε, which are the coefficients of f on G."""
        kinds = {(term.norm or usual_norm, term.bias) for term in self.regularisers}
        if len(kinds) != 1:
            raise ValueError("the problem needs one kind of regulariser(); without one it has no dual")
        (norm, bias), ridge = kinds.pop(), reduce(add, [term.factor for term in self.regularisers])
        least, greatest = extremes(ridge)
        if not 0 < least <= greatest < inf:
            raise ValueError(f"the regulariser's factor must be positive and finite, not {ridge!r}")
        parts = [_multipliers(loss, ridge) for loss in self.losses if _counts(loss)]
        rows = tuple(loss.rows for loss in self.losses)
        return Dual(*parts, total=None if bias else 0.0, norm=norm, bias=bias, ridge=ridge, rows=rows)


def _counts(loss: Loss) -> bool:
    """Whether the loss has any effect. It raises an error for one that makes the problem non-convex."""
    least, greatest = extremes(loss.factor)
    is_linear = type(loss.lower) is float is type(loss.upper) and loss.lower == loss.upper
    if not -inf < least <= greatest < inf or (least < 0 and not is_linear):
        raise ValueError(
            f"a loss's factor must be finite and >= 0, or it is not convex; it is {loss.factor!r}"
        )
    has_weight = len(loss.rows) > 0 and (loss.weights is None or loss.weights.any())
    return bool(has_weight and (least > 0 or greatest < 0 or loss.factor != 0))


def _multipliers(loss: Loss, ridge: Any) -> Multipliers:
    if loss.is_squared:
        return Multipliers(loss.rows, loss.target, loss.lower, loss.upper, ridge / loss.factor, loss.weights)
    size = loss.factor / ridge
    lower = size * loss.lower
    upper = lower if loss.upper is loss.lower else size * loss.upper
    return Multipliers(loss.rows, loss.target, lower, upper, 0.0, loss.weights)


def stated(problem: Any) -> Problem:
    """What a model's method returned, after checking that it is a problem."""
    if not isinstance(problem, Problem):
        raise TypeError(f"the model must return a sum of terms from twinsphere.primal, not {problem!r}")
    return problem
