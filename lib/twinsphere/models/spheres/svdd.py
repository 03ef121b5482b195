"""Support vector data description: the smallest sphere that holds most of the rows (chapter 5)."""

from dataclasses import dataclass

from twinsphere.arrays import Vector
from twinsphere.models.base.parameters import FRACTION, NONE, POSITIVE, parameter
from twinsphere.models.base.rules import Detector
from twinsphere.models.spheres.base import OneSphere
from twinsphere.models.spheres.geometry import enclosing_sphere
from twinsphere.primal import Function, Rows

OUTLIER_SHARES = [0.1, 0.05, 0.15, 0.2, 0.02, 0.3, 0.01, 0.4, 0.5]


@dataclass
class SVDD(OneSphere, Detector):
    """A novelty detector that encloses the rows in a sphere of centre a and radius r.

        min r² + C Σ max(0, D(x)² − r²)
        D(x) = ‖φ(x) − a‖

    That is eq. 5.1, and its dual is eq. 5.7, with κᵢ = k(xᵢ, xᵢ):

        min αᵀKα − κᵀα
        Σα = 1,  0 ≤ α ≤ C

    The score is r² − D(x)² (eq. 5.11), and `dual_coef_` holds the α of a = Σ αᵢφ(xᵢ) (eq. 5.5).

    Args:
        C: The penalty parameter for a row outside the sphere. For m rows it must be at least 1/m, and from 1
            upwards no row is left outside. None takes 1/(nu·m) (eq. 5.12).
        nu: At most this fraction of the rows is left outside (eq. 5.13). It is ignored if C is given.

    Attributes:
        radius_: r, in feature space.
    """

    C: float | None = parameter(None, POSITIVE | NONE)
    nu: float = parameter(0.1, FRACTION, OUTLIER_SHARES)

    def fit_functions(self, classes: list[Rows]) -> list[Function]:
        (rows,) = classes
        C = 1 / (self.nu * rows.total_weight) if self.C is None else self.C
        return [enclosing_sphere(rows, C, self.qp_solver)]

    @property
    def centre_(self) -> Vector:
        """a, which is a point of the input space only with the linear kernel."""
        if not self.kernel_.is_linear:
            raise AttributeError("centre_ exists only with kernel='linear'")
        return self.origin_ + self.weights_[:, 0] / 2

    @property
    def offset_(self) -> float:
        """−r², since `score_samples` is minus the squared distance to the centre."""
        return -float(self.scales_[0])
