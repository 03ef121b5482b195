"""A model after some steps of SMO or of the swarm.

The library's solver runs once on each of the model's duals, and every point that it passes is recorded. The
model at a step is then fitted in the usual way, with a solver that hands back the recorded points.
"""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from twinsphere.arrays import Indices, Matrix, Vector
from twinsphere.errors import require
from twinsphere.explorer.scene import Scene, boundary
from twinsphere.explorer.state import State
from twinsphere.models.base.estimator import clone, once_for_each_class
from twinsphere.models.base.model import KernelModel
from twinsphere.primal import Solver
from twinsphere.solvers.exact import solve_qp
from twinsphere.solvers.problem import DEFAULT_TOL, QP, Solution, certify
from twinsphere.solvers.smo import smo
from twinsphere.solvers.start import feasible_start
from twinsphere.solvers.swarm import search_qp

MOST_STEPS, FLIES_SHOWN = 1000, 6
OPTIMUM_RESOLUTION, FLY_RESOLUTION = 91, 31
SMO_GAP = 1e-4  # the picture stops changing long before the usual tolerance is reached


@dataclass
class Trajectory:
    """The points that a solver passes on one dual.

    Attributes:
        points: The multipliers at each step.
        excess: How far the objective is then above its minimum.
        flies: Some of the swarm's candidates in each generation.
    """

    points: list[Vector]
    excess: Vector
    flies: list[Matrix] = field(default_factory=list)

    def at(self, step: int) -> int:
        """A trajectory that has ended stays at its last point."""
        return min(step, len(self.points) - 1)

    def point(self, step: int, fly: int | None) -> Vector:
        """The best point at this step, or a fly's."""
        flies: Any = [] if fly is None else self.flies[self.at(step)][fly:]
        return flies[0] if len(flies) else self.points[self.at(step)]


def smo_trajectory(qp: QP) -> Trajectory:
    """SMO, from the feasible point that is nearest to zero."""
    require(qp.totals, "SMO needs a dual with an equality constraint, and this one has none. Try SVC or SVDD")
    require(np.isfinite(qp.upper - qp.lower).all(), "the player needs a dual with finite bounds. Try SVC")
    points = [feasible_start(qp, np.zeros(len(qp.linear)))]
    smo(qp, points[0], SMO_GAP, max_steps=MOST_STEPS, callback=lambda solution: points.append(solution.x))
    return Trajectory(points, qp.objective(np.array(points)) - solve_qp(qp).objective)


def swarm_trajectory(qp: QP, generations: int, seed: int | None) -> Trajectory:
    """The best fly so far in each generation of the search that `swarm_qp` makes."""
    seen: list[tuple[Matrix, Vector]] = []
    _, records = search_qp(
        qp, min(generations, MOST_STEPS), seed, lambda flies, values: seen.append((flies, values))
    )
    points, best = [], qp.project(np.ones(len(qp.linear)))
    for (flies, values), record, previous in zip(seen, records, [np.inf, *records]):
        best = flies[np.argmax(values == record)].copy() if record < previous else best
        points.append(best)
    shown = [flies[flies.any(axis=1)][:FLIES_SHOWN].copy() for flies, _ in seen]
    return Trajectory(points, qp.objective(np.array(points)) - solve_qp(qp).objective, shown)


class Player:
    """The state's solver on the duals of one model, which learns from the points `rows`."""

    def __init__(self, model: Any, state: State, rows: Indices) -> None:
        require(isinstance(model, KernelModel), "the player needs a single model, such as SVC or TWSVM")
        self.model, self.name, self.rows = model, state.player, rows
        self.X, self.y = (array[rows] for array in state.arrays())
        self.trajectories: dict[bytes, Trajectory] = {}
        self.model_at(MOST_STEPS)
        require(self.trajectories, f"{type(model).__name__} has a closed form, so there are no steps to play")

        # The chart adds up the duals of the last step's model.
        trajectories = list(self.trajectories.values())
        self.last_step = max(len(trajectory.points) for trajectory in trajectories) - 1
        steps = np.arange(self.last_step + 1)
        self.excess = np.sum(
            [trajectory.excess[steps.clip(max=trajectory.at(MOST_STEPS))] for trajectory in trajectories],
            axis=0,
        )

        exact = clone(model).set_params(**{"solver": "exact"} if hasattr(model, "solver") else {})
        self.optimum = boundary(exact.fit(self.X, self.y), state, OPTIMUM_RESOLUTION)

    def model_at(self, step: int, fly: int | None = None) -> Any:
        """The model that the multipliers of this step give, or those of one of the generation's flies."""
        player = self

        class Replay(Solver):
            def solve(self, qp: QP) -> Solution:
                # Known by its numbers, not its turn: HA-MBSVM's planes depend on the step of its spheres.
                key = np.array([qp.gradient(np.cos(np.arange(len(qp.linear)))), qp.lower, qp.upper]).tobytes()
                if key not in player.trajectories:
                    is_smo = player.name == "smo"
                    trajectory = (
                        smo_trajectory(qp)
                        if is_smo
                        else swarm_trajectory(qp, self.generations, self.random_state)
                    )
                    player.trajectories[key] = trajectory
                x = player.trajectories[key].point(step, fly)
                return certify(qp, x, qp.gradient(x), DEFAULT_TOL)

            def has_converged(self, solution: Solution) -> bool:
                return True  # being unfinished is no cause for a warning here

        kind = _with_own_solver(type(self.model))
        kind.qp_solver = Replay("replay", *self.model.qp_solver[1:])
        return kind(**self.model.get_params(deep=False)).fit(self.X, self.y)

    def scene(self, state: State, resolution: int) -> Scene:
        """The state's step, with the exact solution for comparison."""
        step = min(state.step, self.last_step)
        scene = Scene(self.model_at(step), state, self.rows, resolution)
        scene.add("optimum", None, self.optimum)
        if self.name == "swarm":
            for fly in range(FLIES_SHOWN):
                scene.add("flies", None, boundary(self.model_at(step, fly), state, FLY_RESOLUTION))
        elif step:
            change = scene.multipliers(scene.model) - scene.multipliers(self.model_at(step - 1))
            scene.marks["moved"] = 1.0 * (np.abs(change).max(axis=0) > 1e-9 * np.abs(change).max())
        return scene

    def progress(self, step: int) -> dict[str, Any]:
        """The step, and how far the dual objective is above its minimum at every step."""
        return {"step": min(step, self.last_step), "excess": self.excess.tolist()}


@once_for_each_class
def _with_own_solver(kind: Any) -> Any:
    return type(kind.__name__, (kind,), {"qp_solver": None})
