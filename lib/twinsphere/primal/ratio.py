"""The plane that minimises a ratio of two sums of squares, which is an eigenproblem (chapter 26).

    min (Σ_near f² + ε‖z‖²) / Σ_far f²

With the linear term −Σ_far βf in place of the denominator, the minimiser has the values f = Hβ/ε on the far
rows, for the Hessian H of the twin's dual. At the least ratio β is proportional to those values, so it is the
leading eigenvector of H.
"""

import numpy as np

from twinsphere.arrays import Matrix, Vector
from twinsphere.linalg import eigenpairs
from twinsphere.primal.dual import Dual, Multipliers
from twinsphere.primal.function import Function
from twinsphere.primal.reduction import Reduction
from twinsphere.primal.rows import Rows
from twinsphere.solvers.hessians import Dense


def least_ratio(near: Rows, far: Rows, ridge: float, norm: str = "coefficients") -> Function:
    """That plane, scaled so that on the far rows f² has the mean 1, and the mean of f is not negative."""

    def dual(lower: Vector | float, upper: Vector | float) -> Dual:
        blocks = Multipliers(near, diagonal=float(ridge)), Multipliers(far, lower=lower, upper=upper)
        return Dual(*blocks, norm=norm, bias=True)

    H, root = Reduction(dual(0.0, 1.0)).hessian().restrict(np.arange(len(far))), np.sqrt(far.weights)
    if isinstance(H, Dense):
        vector = _leading(root[:, None] * H.matrix * root)
    else:
        F = root[:, None] * H.features  # H = FFᵀ, so the shorter side will do
        vector = _leading(F @ F.T) if len(F) <= F.shape[1] else F @ _leading(F.T @ F)
    beta = vector / root
    f = dual(beta, beta).solve()
    values = f(far)
    size = np.sqrt(far.weights @ values**2 / far.total_weight)
    return f / np.copysign(size or 1.0, far.weights @ values)


def _leading(square: Matrix) -> Vector:
    return eigenpairs(square)[1][:, -1]
