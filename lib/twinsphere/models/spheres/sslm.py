"""SSLM: a small sphere with a large margin (chapter 14)."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from twinsphere.arrays import Matrix
from twinsphere.errors import InfeasibleError
from twinsphere.models.base.model import KernelModel
from twinsphere.models.base.parameters import FRACTION, POSITIVE, parameter
from twinsphere.models.base.rules import INSIDE, Pairwise
from twinsphere.models.spheres.base import OneSphere
from twinsphere.models.spheres.geometry import as_sphere
from twinsphere.primal import Dual, Function, Multipliers, Rows


@dataclass
class SSLM(OneSphere, Pairwise, KernelModel):
    """A novelty detector that encloses the normal rows in a sphere and keeps known anomalies well outside.

        min r² − νρ² + Σ uᵢξᵢ
        D² ≤ r² + ξ       on normal rows
        D² ≥ r² + ρ² − ξ  on anomalies

    That is eq. 14.12, and its dual is eq. 14.16. uᵢ is 1/(ν₁m₁) on the m₁ normal rows and 1/(ν₂m₂) on the
    m₂ anomalies. y must be +1 for normal and −1 for not. The score is r² − D(x)², where D is the distance
    to the centre (eqs. 14.14 and 14.15).

    Args:
        nu: ν, the weight of the margin in the objective. It cannot exceed 1/nu1 − 1 or 1/nu2.
        nu1: ν₁. While ρ > 0, at most the fraction (ν + 1)·nu1 of the normal rows is left outside.
        nu2: ν₂. While ρ > 0, at most the fraction ν·nu2 of the anomalies falls within the margin.

    Attributes:
        radius_: r, in feature space.
    """

    nu: float = parameter(10.0, POSITIVE, [10.0, 5.0, 15.0, 20.0, 2.0, 30.0, 1.0, 40.0, 50.0])
    nu1: float = parameter(0.01, FRACTION)
    nu2: float = parameter(0.01, POSITIVE)

    detects_novelty: ClassVar[bool] = True

    def fit_pair(self, negative: Rows, positive: Rows) -> list[Function]:
        largest = np.minimum(1 / self.nu1 - 1, 1 / self.nu2)
        if self.nu > largest * (1 + 1e-12):
            raise InfeasibleError(
                f"nu={self.nu:g} is infeasible: with these nu1 and nu2, nu must be in (0, {largest:.6g}]"
            )
        # In v = yα this is the sphere's dual, with the anomalies pushing the centre away.
        out = Multipliers(negative, negative.squared_norms / 2, -1 / (self.nu2 * negative.count), 0.0)
        held = Multipliers(positive, positive.squared_norms / 2, 0.0, 1 / (self.nu1 * positive.count))
        f = Dual(out._replace(total=-self.nu), held._replace(total=self.nu + 1)).solve(self.qp_solver)
        if f.levels[0] > f.levels[1]:  # ρ² < 0, so Σα ≥ 2ν + 1 is slack and ρ = 0
            f = Dual(out, held, total=1.0).solve(self.qp_solver)
        return [as_sphere(f, negative + positive)]

    def pair_score(self, values: Matrix, scales: Matrix) -> Matrix:
        return values[0] + INSIDE  # a row on the surface is normal

    def pair_classes(self) -> list[int | None]:
        return [1]
