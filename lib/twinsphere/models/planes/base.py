"""The bases of the plane models: solving a plane's problem, its distances, and the rules for two planes.

See chapter 6.
"""

from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, Self

from twinsphere.arrays import Matrix
from twinsphere.models.base.model import KernelModel
from twinsphere.models.base.parameters import NONE, NORM, POSITIVE, declarations, one_of, parameter, whole
from twinsphere.models.base.rules import Pairwise, difference
from twinsphere.primal import Function, Problem, Rows, Solver
from twinsphere.primal.problem import stated
from twinsphere.primal.rows import by_shared_rows

# A plane gains more from a second ridge than from finer steps in C.
PENALTIES = [1.0, 0.0625, 16.0]
RIDGES = [0.1, 0.001]


@dataclass
class PlaneModel(KernelModel):
    """A model made of planes f(x) = K(x, E)v + b, each of which is near some rows and far from others.

    E holds the rows of the plane's problem (eq. 6.14). With the linear kernel, f(x) = w·x + b (eq. 6.2).

    Args:
        norm: What `regulariser()` penalises: "coefficients" is ‖v‖², and "feature" is ‖w‖² = vᵀK(E, E)v.
        distance: How far a point is from a plane: "geometric" is |f|/‖w‖, "functional" is the plain |f|,
            and "coefficients" divides |f| by the norm that is penalised.
        solver: "exact"; "sor", successive over-relaxation; or "assrfoa", the fruit-fly swarm, which does
            not reach the optimum (see `duality_gap_`). Closed forms ignore it.
        generations: The number of the swarm's generations.
    """

    _: KW_ONLY
    norm: str = parameter("coefficients", NORM)
    distance: str = parameter("geometric", one_of("geometric", "functional", "coefficients"))
    solver: str = parameter("exact", one_of("exact", "sor", "assrfoa"))
    generations: int = parameter(150, whole(1))

    def plane(self, near: Rows, far: Rows) -> Problem:
        """The problem of the plane that passes near the first rows, and is positive on the second."""
        raise NotImplementedError(f"{type(self).__name__} must define plane(self, near, far)")

    def fit_plane(self, near: Rows, far: Rows) -> Function:
        """That plane. A model that solves several problems for one plane overrides this."""
        return self.solve(self.plane(near, far))

    def fit_planes(self, sides: list[tuple[Rows, Rows]]) -> list[Function]:
        """The plane of each (near, far), with the scale in which |f| is the model's distance."""
        order = by_shared_rows(sides)
        planes = dict(zip(order, self.each(self.fit_plane, [sides[place] for place in order])))
        return [planes[place].as_plane(self.distance) for place in range(len(sides))]

    def class_rows(self, X: Any, y: Any = None, sample_weight: Any = None) -> list[Rows]:
        classes = super().class_rows(X, y, sample_weight)
        classes[0].work.usual_norm = self.norm  # so that a problem on them is shown and solved as in `fit`
        return classes

    def solve(self, problem: Problem) -> Function:
        return stated(problem).solve(self.qp_solver, self.norm)

    @property
    def qp_solver(self) -> Solver:
        return Solver(self.solver, self.tol, self.generations, self.random_state)


@dataclass
class TwinClassifier(Pairwise, PlaneModel):
    """Two planes, of which the nearer one wins (eqs. 6.12 and 15.5). A subclass states `plane(near, far)`.

    The first function is the plane of `classes_[0]`, which the papers call f₂. The second is that of
    `classes_[1]`, negated, so that both functions are larger on `classes_[1]`.

    Args:
        C2: The papers' c₂. It replaces `C` in the problem of `classes_[0]`, which is their class −1.
            None takes `C` for both.
    """

    _: KW_ONLY
    C2: float | None = parameter(None, POSITIVE | NONE, second_of="C")

    def fit_pair(self, negative: Rows, positive: Rows) -> list[Function]:
        planes = self.second().fit_plane(negative, positive), -self.fit_plane(positive, negative)
        return [plane.as_plane(self.distance) for plane in planes]

    def second(self) -> Self:
        """The model as it states the papers' second problem: with C2 for C, and so on."""
        seconds = {
            d.second_of: getattr(self, name) for name, d in declarations(type(self)).items() if d.second_of
        }
        changes = {name: value for name, value in seconds.items() if value is not None}
        return replace(self, **changes) if changes else self

    def pair_classes(self) -> list[int | None]:
        return [0, 1]

    def pair_score(self, values: Matrix, scales: Matrix) -> Matrix:
        distances = abs(values) / scales
        return difference(distances[0], distances[1])


@dataclass
class SignedTwin(TwinClassifier):
    """Two parametric-margin planes. The sum of a point's signed distances to them decides (eq. 15.10)."""

    def pair_score(self, values: Matrix, scales: Matrix) -> Matrix:
        distances = values / scales
        return difference(distances[1], -distances[0])
