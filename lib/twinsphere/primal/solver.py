"""Which solver a dual is handed to."""

from typing import NamedTuple

from twinsphere.solvers.exact import is_solved, solve_qp
from twinsphere.solvers.problem import DEFAULT_TOL, QP, Solution
from twinsphere.solvers.smo import smo
from twinsphere.solvers.sor import sor
from twinsphere.solvers.swarm import swarm_qp


class Solver(NamedTuple):
    """A solver and its settings.

    Attributes:
        name: "exact", "sor", "smo" or "assrfoa". SOR cannot keep an equality constraint, so a dual that has
            one goes to the exact solver.
        tol: The relative duality gap to reach. For SMO, the difference of gradients at which it stops.
        generations: The number of the swarm's generations.
        random_state: The swarm's seed.
    """

    name: str = "exact"
    tol: float = DEFAULT_TOL
    generations: int = 150
    random_state: int | None = 0

    def solve(self, qp: QP) -> Solution:
        """Solve one program from the start."""
        if self.name == "smo":
            return smo(qp, epsilon=self.tol)
        if self.name == "assrfoa":
            if qp.totals and qp.convexity is not None:
                raise ValueError("solver='assrfoa' cannot take a squared hinge with a free bias")
            return swarm_qp(qp, self.generations, self.random_state)
        return sor(qp, tol=self.tol) if self.name == "sor" and not qp.totals else solve_qp(qp, tol=self.tol)

    def has_converged(self, solution: Solution) -> bool:
        """The swarm makes no claim to converge, and SMO's `tol` is no gap. Their gaps are only reported."""
        if self.name == "smo":
            return solution.converged
        return self.name == "assrfoa" or is_solved(solution, self.tol)


EXACT = Solver()
