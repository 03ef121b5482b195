"""HA-MBSVM: the multiple birth SVM with hyperspheres and a fruit-fly optimiser (chapters 8 to 10)."""

from dataclasses import KW_ONLY, dataclass

import numpy as np

from twinsphere.arrays import Matrix
from twinsphere.models import partition
from twinsphere.models.base.parameters import (
    FRACTION,
    NONE,
    NORM,
    POSITIVE,
    UNIT_INTERVAL,
    WIDTH,
    one_of,
    parameter,
)
from twinsphere.models.base.rules import Scorer
from twinsphere.models.planes.base import PENALTIES, RIDGES, PlaneModel
from twinsphere.models.spheres.geometry import class_spheres
from twinsphere.primal import Function, Problem, Rows, hinge, join, regulariser, squares

SPHERE_GENERATIONS = 100


@dataclass
class HAMBSVM(Scorer, PlaneModel):
    """Spheres sort the classes into blocks of similar ones, and each class gets a plane for each block.

    That plane passes near the class and pushes the rest of the block away (eqs. 10.1 and 10.3–10.5):

        min ½‖Sz‖² + (ε/2)‖z‖²
            + C Σ max(0, d − Rz)
        S = [K(near, E) e]
        R = [K(far, E) e]

    Its dual, which `twinsphere.primal.problem` derives from `plane` below, is eq. 6.9:

        min ½αᵀR(SᵀS + εI)⁻¹Rᵀα − d·eᵀα
        0 ≤ α ≤ C

    A class that is alone in its block has no plane for it. The score of a class is minus the mean distance
    to its planes (eqs. 10.6 and 10.7).

    `solver="assrfoa"` is the paper's method, for spheres and planes alike. The default grid also tries the
    feature norm, which departs from the paper, because it was more accurate over many data sets.

    Args:
        C: The penalty parameter for a far row that violates a plane's margin.
        ridge: The regularisation parameter ε, on the norm of a plane's coefficients.
        margin: d, the value of f to which rows are pushed. Solved exactly, only C/d matters (eq. 10.9).
        threshold: θ. A block is split while two of its classes are separated by more than this fraction of
            the largest separation (eq. 8.8). 1 gives one block, and 0 a block for each class.
        rule: "nearest", or "farthest", in which a plane passes near the block and pushes the class away,
            and the score is plus the mean distance. With `threshold=1` that is `MBSVM`.
        sphere_sigma: σₛ, the kernel width of the spheres. None follows `sigma`.
        sphere_C: Cₛ, the penalty of the spheres. For a class of m_c rows it is kept between 1/m_c and 1.
            None takes 1/((1 − coverage)·m_c).
        coverage: The fraction of its class that a sphere's radius holds (eq. 8.5, a reconstruction).

    Attributes:
        blocks_: The blocks, as lists of labels.
        separation_: F, the distance between each two centres over the sum of their radii (eq. 8.7).
        radii_: The radius of each class's sphere.
        plane_classes_: For each plane, the position in `classes_` of the class that it belongs to.
        plane_blocks_: For each plane, the position in `blocks_` of its block.
    """

    C: float = parameter(1.0, POSITIVE, PENALTIES)
    ridge: float = parameter(0.1, POSITIVE, RIDGES)
    margin: float = parameter(1.0, POSITIVE)
    threshold: float = parameter(0.6, UNIT_INTERVAL)
    rule: str = parameter("nearest", one_of("nearest", "farthest"))
    sphere_sigma: float | str | None = parameter(None, WIDTH | NONE)
    sphere_C: float | None = parameter(None, POSITIVE | NONE)
    coverage: float = parameter(0.9, FRACTION)
    _: KW_ONLY
    norm: str = parameter("coefficients", NORM, ["coefficients", "feature"])

    def fit_functions(self, classes: list[Rows]) -> list[Function]:
        # Spheres: enclose each class in one, and measure how far apart they lie.
        solver = self.qp_solver._replace(generations=SPHERE_GENERATIONS)
        spheres = class_spheres(classes, self.sphere_sigma, self.sphere_C, self.coverage, solver)
        self.separation_, self.radii_, self.duality_gap_ = spheres.separation(), spheres.radii, spheres.gap

        # Blocks: keep similar classes together.
        blocks = partition.blocks(self.separation_, self.threshold)
        self.blocks_ = [[classes[c].label for c in block] for block in blocks]

        # Planes: one for each class and each block that has another class in it.
        owners = plane_owners(blocks)
        self.plane_classes_, self.plane_blocks_ = np.array(owners).T
        sides = [(classes[own], join([classes[c] for c in blocks[b] if c != own])) for own, b in owners]
        return self.fit_planes(sides if self.rule == "nearest" else [(rest, own) for own, rest in sides])

    def plane(self, near: Rows, far: Rows) -> Problem:
        return squares(near) + self.C * hinge(far, at_least=self.margin) + self.ridge * regulariser()

    def class_scores(self, values: Matrix, scales: Matrix, n_classes: int) -> Matrix:
        # Rule: the mean distance to a class's planes.
        belongs = np.array(self.function_classes(n_classes)) == np.arange(n_classes)[:, None]
        mean = np.tensordot(belongs / belongs.sum(axis=1, keepdims=True), abs(values) / scales, 1)
        return -mean if self.rule == "nearest" else mean

    def function_classes(self, n_classes: int) -> list[int | None]:
        return [0, 1] if n_classes == 2 else list(self.plane_classes_)


def plane_owners(blocks: list[list[int]]) -> list[tuple[int, int]]:
    """The class and the block of each plane."""
    classes = range(sum(map(len, blocks)))
    return [(own, b) for own in classes for b, block in enumerate(blocks) if block != [own]]
