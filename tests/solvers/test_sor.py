import tracemalloc

import cvxpy as cp
import numpy as np
import pytest

from twinsphere.solvers.hessians import Dense, LowRank
from twinsphere.solvers.implicit import OnDemand, Whitened
from twinsphere.solvers.problem import QP
from twinsphere.solvers.sor import sor


def box_qp(matrix, linear, lower, upper):
    n = len(linear)
    return QP(Dense(np.array(matrix, float)), np.array(linear, float), np.full(n, lower), np.full(n, upper))


def random_problem(seed, n=30, rank=4):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(n, rank)), rng.normal(size=n), -rng.random(n), rng.random(n)


@pytest.mark.parametrize("omega", [0.6, 1.0, 1.5])
@pytest.mark.parametrize("seed", range(4))
def test_every_form_of_the_hessian_agrees_with_cvxpy(seed, omega):
    F, c, lower, upper = random_problem(seed, rank=[4, 40][seed % 2])
    x = cp.Variable(len(c))
    optimum = cp.Problem(cp.Minimize(cp.sum_squares(F.T @ x) / 2 - c @ x), [x >= lower, x <= upper]).solve()
    H = F @ F.T
    on_demand = OnDemand(len(H), lambda rows: H[np.ix_(rows, rows)], lambda columns, v: H[:, columns] @ v)
    for hessian in Dense(H), LowRank(F), Whitened(F / 2, 2 * np.eye(F.shape[1])), on_demand:
        solution = sor(QP(hessian, c, lower, upper), omega=omega)
        assert solution.converged and solution.gap <= 1e-8
        assert solution.objective == pytest.approx(optimum, rel=1e-6)
        assert ((lower <= solution.x) & (solution.x <= upper)).all()


@pytest.mark.parametrize(("omega", "expected"), [(1.0, [1.5, 0.75]), (1.5, [2.25, 0.5625])])
def test_one_sweep_by_hand(omega, expected):
    solution = sor(box_qp([[2, 1], [1, 2]], [3, 3], 0.0, 10.0), omega=omega, max_sweeps=1)
    assert solution.x == pytest.approx(expected)
    assert (solution.steps, solution.converged) == (1, False)


def test_a_zero_diagonal_sends_its_variable_to_a_bound():
    solution = sor(box_qp(np.diag([0, 0, 0, 2]), [1, -1, 0, 1], -3.0, 4.0))
    assert solution.x.tolist() == [4, -3, 0, 0.5] and solution.converged


def test_callback_sees_each_sweep_and_the_objective_falls():
    F, c, lower, upper = random_problem(0)
    qp, seen = QP(LowRank(F), c, lower, upper), []
    solution = sor(qp, callback=seen.append)
    assert [s.steps for s in seen] == list(range(1, solution.steps + 1))
    assert [s.objective for s in seen] == pytest.approx([qp.objective(s.x) for s in seen])
    assert (np.diff([s.objective for s in seen]) < 1e-12).all()


def test_a_start_is_used_and_left_unchanged():
    qp, start = box_qp([[2, 1], [1, 2]], [3, 3], 0.0, 10.0), np.array([-5.0, 50.0])
    assert sor(qp, start=np.ones(2)).steps == 0
    assert sor(qp, start=start).x == pytest.approx([1, 1], abs=1e-6)
    assert start.tolist() == [-5, 50]


def test_a_tolerance_of_zero_stops_at_rounding():
    F, c, lower, upper = random_problem(1, rank=40)
    solution = sor(QP(Dense(F @ F.T), c, lower, upper), tol=0.0)
    assert solution.steps < 2000 and solution.gap < 1e-10


def test_a_hopeless_problem_ends_and_says_so():
    F = np.column_stack([np.arange(4.0), np.full(4, 1e6)]) * np.array([[1], [-1], [1], [-1]])
    solution = sor(QP(LowRank(F), np.ones(4), np.zeros(4), np.full(4, 1e8)), max_sweeps=200)
    assert not solution.converged and np.isfinite(solution.x).all()


def test_low_rank_is_never_multiplied_out():
    F, c, lower, upper = random_problem(0, n=4000)
    tracemalloc.start()
    sor(QP(LowRank(F), c, lower, upper), max_sweeps=2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 4000**2 / 20


def test_errors_name_the_cause():
    qp = box_qp(np.eye(2), [1, 1], 0.0, 1.0)
    for omega in 0, 2, np.nan:
        with pytest.raises(ValueError, match="omega"):
            sor(qp, omega=omega)
    qp.totals = (1.0,)
    with pytest.raises(ValueError, match="equality constraint"):
        sor(qp)
