import cvxpy as cp
import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.svm import SVC

from twinsphere.solvers.hessians import Dense, LowRank
from twinsphere.solvers.implicit import OnDemand
from twinsphere.solvers.problem import QP
from twinsphere.solvers.smo import smo


def gaussian_gram(seed, n=40):
    X = np.random.default_rng(seed).normal(size=(n, 3))
    return np.exp(-cdist(X, X, "sqeuclidean") / 3)


def least_squares_sphere(K, C=1.0):
    n = len(K)
    return QP(Dense(2 * K + np.eye(n) / C), K.diagonal(), np.full(n, -np.inf), np.full(n, np.inf), (1.0,))


def svdd(points, C):
    x = np.array(points, float)
    return QP(Dense(2 * np.outer(x, x)), x * x, np.zeros(len(x)), np.full(len(x), C), (1.0,))


@pytest.mark.parametrize("totals", [(1.0,), (-1.0,), (1.5, -0.5)])
@pytest.mark.parametrize("seed", range(4))
def test_agrees_with_cvxpy(seed, totals):
    rng, n = np.random.default_rng(seed), 30
    F, c = rng.normal(size=(n, [3, 40][seed % 2])), rng.normal(size=n)
    F[1] = F[0]
    for hessian in Dense(F @ F.T), LowRank(F):
        qp = QP(hessian, c, -rng.random(n), rng.random(n), totals, split=12)
        x = cp.Variable(n)
        sums = [cp.sum(x[group]) == total for group, total in qp.sums()]
        objective = cp.Minimize(cp.sum_squares(F.T @ x) / 2 - c @ x)
        optimum = cp.Problem(objective, [x >= qp.lower, x <= qp.upper, *sums]).solve(
            cp.OSQP, eps_abs=1e-9, eps_rel=1e-9
        )
        solution = smo(qp)
        assert solution.converged and solution.gap <= 1e-8
        assert solution.objective == pytest.approx(optimum, rel=1e-6)
        assert solution.levels == pytest.approx([-float(s.dual_value) for s in sums], abs=1e-4)
        assert [solution.x[group].sum() for group, _ in qp.sums()] == pytest.approx(totals, abs=1e-12)
        assert ((qp.lower <= solution.x) & (solution.x <= qp.upper)).all()


def test_agrees_with_libsvm():
    K, y = gaussian_gram(0), np.tile([1.0, -1.0], 20)
    solution = smo(QP(Dense(K), y, np.minimum(2 * y, 0), np.maximum(2 * y, 0), (0.0,)))
    expected = SVC(C=2, kernel="precomputed", tol=1e-9).fit(K, y).decision_function(K)
    assert K @ solution.x - solution.levels[0] == pytest.approx(expected, abs=1e-5)


def test_two_sums_by_hand():
    signed = np.array([0.0, 1, -3, -5])
    qp = QP(Dense(np.outer(signed, signed)), np.zeros(4), np.zeros(4), np.full(4, 5.0), (1.0, 1.0), 2)
    solution = smo(qp)
    assert solution.x.tolist() == [0, 1, 1, 0] and solution.objective == 2


def test_bounds_are_met_exactly():
    assert smo(svdd([0, 2, 10], 1.0)).x == pytest.approx([0.5, 0, 0.5])
    assert smo(svdd([-1, 0, -10, 1, 10], 0.5)).x.tolist() == [0, 0, 0.5, 0, 0.5]


def test_zero_curvature():
    qp = QP(Dense(np.ones((3, 3))), np.array([1.0, 2, 3]), np.zeros(3), np.full(3, 0.75), (1.0,))
    assert smo(qp).x.tolist() == [0, 0.25, 0.75]
    assert smo(svdd([4] * 5, 1.0)).converged
    assert smo(svdd([4], 1.0)).x.tolist() == [1]


def test_least_squares_sphere_by_hand():
    solution = smo(least_squares_sphere(np.outer([0.0, 1, 3], [0.0, 1, 3])), epsilon=1e-11)
    assert solution.x == pytest.approx(np.array([35, -30, 26]) / 31, abs=1e-10)
    assert (48 / 31) ** 2 - solution.levels[0] == pytest.approx(1219 / 961)
    assert solution.converged and np.isnan(solution.gap)


@pytest.mark.parametrize("epsilon", [0.3, 1e-2, 1e-6])
def test_epsilon_stops_at_the_first_step_that_meets_it(epsilon):
    qp, seen = least_squares_sphere(gaussian_gram(1)), []
    solution = smo(qp, epsilon=epsilon, callback=seen.append)
    spreads = [np.ptp(qp.gradient(s.x)) for s in seen]
    assert spreads[-1] <= epsilon < min(spreads[:-1])
    assert [s.steps for s in seen] == list(range(1, solution.steps + 1))
    assert np.count_nonzero(solution.x) <= 2 * solution.steps + 1
    assert solution.levels[0] == pytest.approx(qp.gradient(solution.x).mean())


def test_epsilon_with_bounds_still_reports_the_gap():
    K = gaussian_gram(2)
    qp = QP(Dense(2 * K), np.ones(40), np.zeros(40), np.ones(40), (1.0,))
    loose, tight = smo(qp, epsilon=0.05), smo(qp)
    assert loose.converged and loose.steps < tight.steps and loose.gap > 1e-4
    assert smo(qp, start=tight.x).steps == 0
    assert np.array_equal(smo(qp, callback=lambda _: None).x, tight.x)


def test_a_step_asks_for_two_columns():
    qp, asked = least_squares_sphere(gaussian_gram(3)), []
    H = qp.hessian.matrix
    qp.hessian = OnDemand(40, None, lambda columns, x: asked.append(len(columns)) or H[:, columns] @ x)
    solution = smo(qp, epsilon=1e-10)
    v = np.linalg.solve(H, np.ones(40))
    assert solution.x == pytest.approx(v / v.sum(), abs=1e-9)
    assert asked[:-1] == [1] + [2] * solution.steps


def test_it_always_ends():
    qp = least_squares_sphere(gaussian_gram(4))
    capped = smo(qp, epsilon=1e-9, max_steps=5)
    assert (capped.steps, capped.converged) == (5, False)
    assert smo(qp, epsilon=0.0).steps < 5000
    qp.lower, qp.upper = np.zeros(40), np.ones(40)
    assert smo(qp, tol=0.0).steps < 5000


def test_errors_name_the_cause():
    qp = least_squares_sphere(np.eye(2))
    with pytest.raises(ValueError, match="finite bounds"):
        smo(qp)
    with pytest.raises(ValueError, match="epsilon"):
        smo(qp, epsilon=-1)
    qp.hessian, qp.linear = Dense(np.zeros((2, 2))), np.array([0.0, 1])
    with pytest.raises(ValueError, match="no minimum"):
        smo(qp, epsilon=0.1)
    qp.totals = ()
    with pytest.raises(ValueError, match="equality constraint"):
        smo(qp)
