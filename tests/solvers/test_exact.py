"""The exact solver against CVXPY. Set TWINSPHERE_QP_CASES=10000 for the long run."""

import os
from dataclasses import replace

import cvxpy as cp
import numpy as np
import pytest
from scipy.spatial.distance import cdist

from twinsphere.solvers.exact import solve_path, solve_qp
from twinsphere.solvers.hessians import Dense
from twinsphere.solvers.implicit import OnDemand, Whitened
from twinsphere.solvers.newton import NewtonSystem
from twinsphere.solvers.pivoting import pivot
from twinsphere.solvers.problem import QP, certify
from twinsphere.solvers.smoothing import smooth
from twinsphere.solvers.start import feasible_start

CASES = int(os.environ.get("TWINSPHERE_QP_CASES", 300))


def random_features(rng, n):
    """Φ, for H = ΦΦᵀ: full rank, low rank, zero, graded, whole numbers, or a Gaussian kernel's."""
    kind = rng.integers(6)
    if kind == 0:
        features = rng.normal(size=(n, n + 2))
    elif kind == 1:
        features = rng.normal(size=(n, rng.integers(1, 5)))
    elif kind == 2:
        features = rng.normal(size=(n, 2)) * (rng.random((n, 1)) < rng.choice([0, 0.5]))
    elif kind == 3:
        features = rng.normal(size=(n, 12)) * np.logspace(0, -6, 12)
    elif kind == 4:
        features = rng.integers(-1, 2, size=(n, 3)).astype(float)
    else:
        X = rng.normal(size=(n, rng.integers(1, 5)))
        values, vectors = np.linalg.eigh(np.exp(-cdist(X, X, "sqeuclidean") * 10 ** rng.uniform(-3, 2)))
        features = (vectors * np.sqrt(values.clip(0)))[:, -60:]
    if n > 300 and rng.random() < 0.5:
        features = np.pad(features, ((0, 0), (0, 130)))  # hides the low rank, so that working sets are used
    if rng.random() < 0.3:
        features = features[rng.integers(n, size=n)]  # duplicate rows
    return features * 10 ** rng.uniform(-1.5, 1.5)


def random_program(seed):
    rng = np.random.default_rng(seed)
    n = int(rng.integers(310, 420) if seed % 50 == 49 else rng.choice([1, 2, 3, 5, 10, 25, 60]))
    features = random_features(rng, n)
    signs = np.sort(rng.choice([-1.0, 1.0], n)) if rng.random() < 0.6 else np.ones(n)
    reach = signs * 10 ** rng.uniform(-3, 4) * (rng.random(n) if rng.random() < 0.3 else 1.0)
    reach = reach * (rng.random(n) > rng.choice([0, 0, 0, 0.2]))  # variables with no room at all
    linear = [signs, rng.normal(size=n), np.zeros(n), (features**2).sum(axis=1) / 2][rng.integers(4)]
    hessian = Dense(features @ features.T) if rng.random() < 0.6 else Whitened(features)
    qp = QP(hessian, linear, np.minimum(reach, 0), np.maximum(reach, 0), (), int(rng.integers(1, max(n, 2))))
    qp.totals = (0.0,) * min(int(rng.integers(3)), n)
    # Sums anywhere in their range: zero, a corner of the box, a whole number of bounds, or between.
    share = [np.zeros(n), np.ones(n), rng.random(n) < 0.3, rng.random(n) * 10 ** rng.uniform(-3, 0)]
    inside = reach * share[rng.integers(4)]
    qp.totals = tuple(float(inside[group].sum()) for group, _ in qp.sums())
    start = rng.normal(size=n) * np.abs(reach) if rng.random() < 0.3 else None
    return qp, features, start


def oracle(qp, features):
    """CVXPY's answer, made exactly feasible, so that its value is an upper bound on the optimum."""
    unit = max(np.abs(qp.upper - qp.lower).max(), 1e-9)
    u = cp.Variable(len(qp.linear))
    constraints = [u >= qp.lower / unit, u <= qp.upper / unit]
    constraints += [cp.sum(u[group]) == total / unit for group, total in qp.sums()]
    objective = unit * cp.sum_squares(features.T @ u) / 2 - qp.linear @ u
    try:
        cp.Problem(cp.Minimize(objective), constraints).solve(solver=cp.CLARABEL)
    except cp.SolverError:
        cp.Problem(cp.Minimize(objective), constraints).solve(solver=cp.SCS)
    return qp.project(u.value * unit)


def value(qp, features, x):
    return np.sum((features.T @ x) ** 2) / 2 - qp.linear @ x


@pytest.mark.filterwarnings("ignore:Solution may be inaccurate")
@pytest.mark.parametrize("first", range(0, CASES, 100))
def test_random_and_degenerate_programs(first):
    unconverged = []
    for seed in range(first, first + 100):
        qp, features, start = random_program(seed)
        found = solve_qp(qp, start)
        assert (qp.lower <= found.x).all() and (found.x <= qp.upper).all(), seed
        for group, total in qp.sums():
            slack = 1e-11 * np.abs(found.x).sum() + 1e-13 * np.abs(qp.upper - qp.lower).max()
            assert abs(found.x[group].sum() - total) <= slack, seed
        if not found.converged:
            unconverged.append(seed)
            continue
        other = oracle(qp, features)
        ours, theirs = value(qp, features, found.x), value(qp, features, other)
        mass = max(np.abs(found.x).sum(), np.abs(other).sum(), np.abs(qp.upper - qp.lower).max())
        rounding = 1e-14 * mass * ((features**2).sum(axis=1).max() * mass + np.abs(qp.linear).max())
        assert ours <= theirs + 1e-7 * abs(theirs) + rounding, seed
        assert found.objective == pytest.approx(ours, rel=1e-9, abs=rounding), seed
    assert unconverged == []


def svm_dual(n, C=1.0, seed=0):
    rng = np.random.default_rng(seed)
    y = np.repeat([-1.0, 1.0], [n // 3, n - n // 3])
    X = rng.normal(size=(n, 4)) + 0.5 * y[:, None]
    K = np.exp(-cdist(X, X, "sqeuclidean") / 4)
    return QP(Dense(K), y, np.minimum(C * y, 0), np.maximum(C * y, 0), (0.0,)), K, y


def test_a_case_by_hand():
    # ½(x₁² + x₂²) − 3x₁ − x₂ with x₁ + x₂ = 2 is least at (2, 0), so the bound 1.5 holds x₁ back.
    found = solve_qp(QP(Dense(np.eye(2)), np.array([3.0, 1.0]), np.zeros(2), np.full(2, 1.5), (2.0,)))
    assert found.x == pytest.approx([1.5, 0.5])
    assert found.objective == pytest.approx(-3.75)
    assert found.levels == pytest.approx((-0.5,))


def test_the_gap_is_that_of_the_primal_written_out():
    qp, K, y = svm_dual(40, C=3.0)
    x = qp.project(np.random.default_rng(1).normal(size=40))
    report = certify(qp, x, qp.gradient(x), 1e-8)
    primal = x @ K @ x / 2 + 3.0 * np.maximum(0, 1 - y * (K @ x - report.levels[0])).sum()
    dual = y @ x - x @ K @ x / 2
    assert report.gap == pytest.approx((primal - dual) / primal)
    assert not report.converged


@pytest.mark.parametrize("stage", [pivot, smooth])
def test_each_stage_reaches_the_optimum_alone(stage):
    qp, K, _ = svm_dual(40, C=0.5)
    qp.hessian = Dense(K + np.eye(40))  # pivoting alone needs a well-conditioned matrix
    found = stage(qp, NewtonSystem(qp), feasible_start(qp), 1e-10)
    assert found.gap <= 1e-10
    assert found.x == pytest.approx(solve_qp(qp).x, abs=1e-6)


def test_working_sets_agree_with_one_whole_solve():
    qp, K, _ = svm_dual(900)
    whole = smooth(qp, NewtonSystem(qp), feasible_start(qp), 1e-10)
    forms = [
        OnDemand(900, lambda chosen: K[np.ix_(chosen, chosen)], lambda columns, x: K[:, columns] @ x),
    ]
    for hessian in forms:
        found = solve_qp(replace(qp, hessian=hessian))
        assert found.converged
        assert K @ found.x == pytest.approx(K @ whole.x, abs=1e-5)


@pytest.mark.parametrize("n", [50, 400])
def test_a_path_gives_what_separate_solves_give(n):
    qp, K, _ = svm_dual(n)
    scales = np.array([4.0, 0.1, 1e4, 1.0, 4.0, 1e6, 30.0])
    for scale, found in zip(scales, solve_path(qp, scales)):
        alone = solve_qp(replace(qp, lower=scale * qp.lower, upper=scale * qp.upper))
        assert found.objective == pytest.approx(alone.objective, rel=1e-7)
        assert K @ found.x == pytest.approx(K @ alone.x, abs=1e-4)


def test_a_warm_start_at_the_optimum_takes_one_step():
    qp, _, _ = svm_dual(120)
    cold = solve_qp(qp)
    assert solve_qp(qp, cold.x).steps == 1 < cold.steps


def test_an_indefinite_matrix_still_ends_at_a_feasible_point():
    H = np.random.default_rng(0).normal(size=(30, 30))
    found = solve_qp(QP(Dense(H + H.T), np.ones(30), np.zeros(30), np.ones(30), (5.0,)))
    assert found.x.sum() == pytest.approx(5.0)
    assert 0 <= found.x.min() <= found.x.max() <= 1


def test_an_infeasible_sum_is_an_error():
    with pytest.raises(ValueError, match="infeasible"):
        solve_qp(QP(Dense(np.eye(2)), np.zeros(2), np.zeros(2), np.ones(2), (3.0,)))


def test_an_optimum_of_zero_with_thousands_of_free_variables():
    features = np.random.default_rng(0).normal(size=(30_000, 20))
    zeros = np.zeros(30_000)
    found = solve_qp(QP(Whitened(features - features.mean(axis=0)), zeros, zeros, zeros + 1 / 3000, (1.0,)))
    assert found.converged
    assert np.abs((features - features.mean(axis=0)).T @ found.x).max() < 1e-5
