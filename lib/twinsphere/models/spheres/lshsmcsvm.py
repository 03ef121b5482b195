"""LSHS-MCSVM: a least-squares sphere through each class (chapter 12)."""

from dataclasses import dataclass

from twinsphere.models.base.parameters import POSITIVE, one_of, parameter
from twinsphere.models.spheres.base import RULES, SphereClassifier
from twinsphere.models.spheres.geometry import as_sphere
from twinsphere.primal import Dual, Function, Multipliers, Rows, Solver


@dataclass
class LSHSMCSVM(SphereClassifier):
    """The least-squares hypersphere multi-class SVM. For each class,

        min r² + (C/2) Σ (D(x)² − r²)²

    That is eq. 12.5, and its dual is eq. 12.8. The sphere runs through its class rather than around it,
    so its α has no bounds and its r² can be negative (eq. 12.12).
    The formulas and the decision rule are reconstructions.

    Args:
        C: The penalty parameter of the squared errors (D² − r²)².
        rule: "nearest", "difference", "ratio" or "gap". See `HSMCSVM`, also for what `scales_` holds.
        solver: "exact" for the closed form (eq. 12.10), or the paper's "smo" (eq. 12.13).
        epsilon: SMO stops when the entries of the gradient differ by no more than this (eq. 12.9).
    """

    C: float = parameter(1.0, POSITIVE, [2.0**power for power in (0, 1, -1, 2, -2, 3, -3, 4, -4, 5, 6, 7)])
    rule: str = parameter("nearest", RULES)
    solver: str = parameter("exact", one_of("exact", "smo"))
    epsilon: float = parameter(1e-3, POSITIVE)

    def sphere(self, rows: Rows) -> Function:
        # Halved, eq. 12.8 is: minimise ½αᵀ(K + I/(2C))α − ½κᵀα, with Σα = 1 and no bounds.
        dual = Dual(Multipliers(rows, rows.squared_norms / 2, diagonal=1 / (2 * self.C)), total=1.0)
        return as_sphere(dual.solve(self.qp_solver), rows)

    @property
    def qp_solver(self) -> Solver:
        # SMO sees the gradient of the halved dual.
        return Solver("smo", self.epsilon / 2) if self.solver == "smo" else super().qp_solver

    def spread_share(self) -> float:
        # With α < 0 a centre can lie away from its class, and with the linear kernel it can lie anywhere.
        return 1.0 if self.kernel == "linear" else 1 / 3
