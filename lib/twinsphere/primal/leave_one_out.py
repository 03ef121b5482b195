"""Leave-one-out for a problem with a closed form, from one eigendecomposition for all ridges (chapter 19).

Taking a row's losses out of the problem changes SᵀWS + εI by a matrix of rank one. Under the coefficient norm
the row also leaves the basis, which is one more change of rank one. The Sherman–Morrison formula gives both.
"""

from typing import TYPE_CHECKING

import numpy as np

from twinsphere.arrays import Matrix, Vector, as_run, products
from twinsphere.linalg import cholesky, eigenpairs, inverse_transpose
from twinsphere.primal.gram import FeatureGram
from twinsphere.solvers.ridge import outweigh_rounding

if TYPE_CHECKING:
    from twinsphere.primal.elimination import Squares
    from twinsphere.primal.reduction import Reduction

NEEDS_SQUARES = (
    "cv='loo' needs a model that is made of squares and linear terms, such as LSTSVM. "
    "For any other, cv=len(y) leaves out each row by fitting again"
)


class ByEigenvectors:
    """The side of the columns, as (SᵀWS + εΩ)⁻¹ = V(Λ + εI)⁻¹Vᵀ for every ε."""

    def __init__(self, gram: FeatureGram, squares: "Squares") -> None:
        self.squares, features, whitening = squares, gram.A, None
        if gram.penalty is not None:
            whitening = inverse_transpose(cholesky(outweigh_rounding(gram.penalty.copy())))
            features = products(features, whitening.T)
        weighted = np.sqrt(squares.weights)[:, None] * features[as_run(squares.rows)]
        values, vectors = eigenpairs(products(weighted.T))
        self.values, self.rotated = values.clip(0)[:, None], products(features, vectors.T)
        self.V = vectors if whitening is None else products(whitening, vectors.T)

    def fit(self, ridges: Vector, targets: Matrix, beta: Matrix) -> tuple[Matrix, None]:
        """z, as in `ByColumns`."""
        force = self.squares.force(ridges, targets, beta)
        return self.V @ (self.rotated.T @ force / (self.values + ridges)), None


def left_out_changes(r: "Reduction", z: Matrix, bias: Vector) -> Matrix:
    """For each training row, how much its own f changes when the problem is solved without it."""
    side, gram, near = r.elimination, r.gram, r.squares.rows
    assert isinstance(side, ByEigenvectors) and isinstance(gram, FeatureGram)
    everything, size = np.arange(len(gram.rows)), len(gram.basis) if gram.has_row_basis else 0
    curvature, beta = np.zeros(r.fixed_beta.shape), r.fixed_beta.copy()
    curvature[near] = r.squares.weights[:, None] / r.ridges
    beta[near] += curvature[near] * (r.targets - gram.values(z, near) - bias)

    # With C = ε(SᵀWS + εΩ)⁻¹ and a row a of A, these are aᵀCa, and the row's own entries of Ca and of C.
    shrinkage, V, Y = r.ridges / (side.values + r.ridges), side.V[:size], side.rotated
    leverage, cross, own = (Y * Y) @ shrinkage, (Y[:size] * V) @ shrinkage, (V * V) @ shrinkage
    if r.totals:  # a free bias is one more feature
        unit_z, unit_beta = r.fit_squares(r.ridges, np.ones(r.targets.shape), 0 * beta)
        feature, mass = 1 - gram.values(unit_z, everything), unit_beta.sum(axis=0)
        leverage += feature**2 / mass
        cross -= unit_z[:size] * feature[:size] / mass
        own += unit_z[:size] ** 2 / mass

    growth = 1 / np.maximum(1 - curvature * leverage, 1e-15)
    changes = -beta * leverage * growth
    coefficient = z[:size] - (beta * growth)[:size] * cross
    changes[:size] -= growth[:size] * cross * coefficient / (own + cross**2 * (curvature * growth)[:size])
    result = np.zeros((r.space.data.n_rows, len(r.ridges)))
    result[gram.rows[: gram.n_training]] = changes[: gram.n_training]
    return result
