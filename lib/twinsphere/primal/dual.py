"""The common form of every model's dual. A primal problem derives it, and a sphere or a ν-model states it.

    min ½βᵀ(G + diag(s))β − tᵀβ     subject to  lower ≤ β ≤ upper, and up to two equality constraints

Its function is f = Gβ + b. With G = K(E, E), that is f(x) = Σ βᵢk(xᵢ, x) + b.
"""

from math import inf
from typing import Any, NamedTuple

from twinsphere.arrays import Vector
from twinsphere.primal.batch import extremes
from twinsphere.primal.function import Function
from twinsphere.primal.optimum import optimum
from twinsphere.primal.programs import Programs
from twinsphere.primal.reduction import Reduction
from twinsphere.primal.rows import Rows
from twinsphere.primal.solver import EXACT, Solver
from twinsphere.primal.sparse_gram import FORMED_ROWS
from twinsphere.solvers.problem import QP

NORMS = ("coefficients", "feature")


class Multipliers(NamedTuple):
    """A block of the dual's variables: one β for each of some rows.

    Attributes:
        rows: The rows. A row may be in several blocks.
        linear: t, a number or one for each row.
        lower: The lower bound, for a row of weight 1.
        upper: The upper bound, likewise.
        diagonal: s, likewise. It must be positive if a bound is infinite.
        weights: They multiply the rows' sample weights. A row of weight w counts as w rows: its bounds are
            multiplied by w, and its s is divided by w.
        total: The sum of these β, if it is fixed. Then the dual has two blocks, and both have a total.
    """

    rows: Rows
    linear: Any = 0.0
    lower: Any = -inf
    upper: Any = inf
    diagonal: Any = 0.0
    weights: Vector | None = None
    total: Any = None


class Dual:
    """A dual problem.

    Args:
        blocks: Its variables.
        total: The sum of all the β, if it is fixed.
        norm: "feature" for G = K(E, E), and "coefficients" for G = K(E, E)².
        bias: Whether the bias is penalised, which adds 1 to every entry of G.
        ridge: ε. The primal's own multipliers are εβ.
        rows: Rows that belong to E although they have no variable.
        centred: Whether the linear kernel may measure x from the training rows' mean, if a sum is fixed.
    """

    def __init__(
        self,
        *blocks: Multipliers,
        total: Any = None,
        norm: str = "feature",
        bias: bool = False,
        ridge: Any = 1.0,
        rows: tuple[Rows, ...] = (),
        centred: bool = True,
    ) -> None:
        check_norm(norm)
        own_totals = [block.total for block in blocks if block.total is not None]
        if own_totals and (total is not None or not len(blocks) == len(own_totals) == 2):
            raise ValueError("a dual fixes the sum of all its multipliers, or the sum of each of two blocks")
        if not blocks:
            raise ValueError("the problem has no loss on any row, so there is nothing to learn from")
        is_derived = bool(rows)  # from terms, which have checked their own bounds
        if not is_derived and any(extremes(block.upper - block.lower)[0] < 0 for block in blocks):
            raise ValueError("a multiplier's lower bound is above its upper bound")
        self.blocks, self.norm, self.bias, self.ridge = blocks, norm, bias, ridge
        self.totals = own_totals if total is None else [total]
        self.rows = rows or tuple(block.rows for block in blocks)
        if any(part.space is not self.rows[0].space for part in self.rows):
            raise ValueError("a problem's rows must all come from one fit, or from one call of class_rows")
        self.centred = centred and bool(self.totals)

    def qp(self) -> QP:
        """The quadratic program in the multipliers that have bounds, or in all if none has."""
        reduction = Reduction(self)
        return Programs(reduction if reduction.bounded else Reduction(self, eliminate=False)).as_derived()[0]

    def solve(self, solver: Solver = EXACT, with_norms: bool = True) -> Function:
        """The function f = Gβ + b at the optimum. With `with_norms`, its norms are computed too.

        An equality constraint has a Lagrange multiplier λ, which is the gradient on its free variables
        (eq. 2.14). The bias is −λ of the last constraint, so that f = t on those rows.
        """
        # Eliminating the squared rows takes a factorisation, which is too large for many sparse rows.
        iterates = self.rows[0].space.has_sparse_features and sum(map(len, self.rows)) > FORMED_ROWS
        keeps_squares = solver.name == "smo" or (iterates and solver.name == "exact")
        return optimum(Reduction(self, eliminate=not keeps_squares), solver, with_norms)


def check_norm(norm: str) -> None:
    """Raise a ValueError unless this is one of `NORMS`."""
    if norm not in NORMS:
        raise ValueError(f"norm must be 'coefficients' or 'feature', not {norm!r}")
