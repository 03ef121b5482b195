"""Problems stated in terms, against the same primals written by hand in CVXPY."""

from itertools import permutations

import cvxpy as cp
import numpy as np
import pytest

import oracles
import twinsphere as ts
from oracles_samples import assert_close, blobs
from twinsphere.primal import Dual, Multipliers, Solver, hinge, linear, regulariser, squares, tube
from twinsphere.primal.space import Budget
from twinsphere.solvers.exact import solve_qp

pytestmark = pytest.mark.filterwarnings("error")
LINE = np.array([[0.0], [1], [2], [3], [4], [6]])
A, B = ts.SVC(kernel="linear").class_rows(LINE, [0, 0, 0, 1, 1, 1])
Y = np.array([0, 1.2, 1.8, 3.3, 3.9, 6.5])


@pytest.mark.parametrize(
    ("losses", "bias", "w", "b"),
    [
        (squares(A) + hinge(B, at_most=-1), True, -0.375, 0.125),
        (squares(A) + hinge(B, at_most=-1, tau=0.5), True, -0.23913, -0.04348),
        (tube(A, 0, 0.1) + hinge(B, at_most=-1), False, -0.275, 0.1),
        (hinge(A, at_least=1, squared=True) + hinge(B, at_most=-1, squared=True), True, -0.39535, 0.82558),
        (tube(A + B, Y, 0.1), False, 1.05, 0.05),
        (squares(A + B, Y - 0.1) + hinge(A + B, at_most=Y - 0.1), True, 0.99804, -0.19216),
    ],
)
def test_known_lines(losses, bias, w, b):
    f = (losses + regulariser(bias=bias)).solve()
    assert (f.weights[0], f.bias) == pytest.approx((w, b), abs=1e-5)


def random_problem(seed, norm, bias, kernel, sizes=(14, 11), n_landmarks=None):
    """A random sum of terms; the values of its minimiser at some points; and its minimum, both from CVXPY."""
    rng = np.random.default_rng(seed)
    X, y = blobs(sizes, n_features=30 if kernel == "wide" else 3, gap=1.5, seed=seed)
    X, y = X[np.argsort(y, kind="stable")] + 1, np.sort(y)
    counts = rng.uniform(0.5, 2, len(y)) if seed % 2 else np.ones(len(y))
    model = ts.SVC(kernel="rbf" if kernel == "rbf" else "linear", sigma=1.3, n_landmarks=n_landmarks)
    first, second = model.class_rows(X, y, counts)
    everything, outside, T = first + second, rng.normal(size=(5, X.shape[1])), X[::3] + 0.4
    k = oracles.gaussian(1.3) if kernel == "rbf" else oracles.linear
    if n_landmarks:
        L, exact = X[first.space.landmarks], k
        k = lambda P, Q: exact(P, L) @ np.linalg.solve(exact(L, L), exact(L, Q))  # noqa: E731
    if kernel != "rbf":
        features = np.asarray
    elif norm == "coefficients":
        features = lambda P: k(P, X) * np.sqrt(counts)  # noqa: E731
    else:
        E = np.vstack([X, outside])
        values, vectors = np.linalg.eigh(k(E, E))
        kept = values > 1e-12 * values.max()
        features = lambda P: k(P, E) @ vectors[:, kept] / np.sqrt(values[kept])  # noqa: E731
    z, b, ridge = cp.Variable(features(X).shape[1]), cp.Variable(), rng.uniform(0.05, 2)
    ours = ridge * regulariser(norm, bias)
    theirs = ridge / 2 * (cp.sum_squares(z) + (b**2 if bias else 0))
    # The first term is steep on both sides, so that a free bias has one best value.
    kinds = [rng.choice(["squares", "squared hinges", "tube"])]
    kinds += rng.choice(["squares", "least", "most", "squared", "tube", "linear"], rng.integers(4)).tolist()
    for number, kind in enumerate(kinds):
        some = np.flatnonzero(rng.random(len(y)) < 0.5)
        choices = [(everything, X, counts), (everything[some], X[some], counts[some])]
        choices += [(first, X[y == 0], counts[y == 0]), (first.at(outside), outside, np.ones(5))]
        rows, points, own = choices[rng.integers(4) if number else 0]
        t = rng.normal(size=len(rows)) if rng.random() < 0.6 or not number else float(rng.normal())
        weights = rng.random(len(rows)) * (rng.random(len(rows)) < 0.9) if rng.random() < 0.5 else None
        c, tau, f = rng.uniform(0.2, 4), rng.choice([0, 0.3, -0.2]), features(points) @ z + b
        each = lambda **options: hinge(rows, weights=weights, **options)  # noqa: E731, B023
        term, loss = {
            "squares": (squares(rows, t, weights), cp.square(f - t) / 2),
            "least": (each(at_least=t, tau=tau), cp.maximum(t - f, -tau * (t - f))),
            "most": (each(at_most=t, tau=tau), cp.maximum(f - t, -tau * (f - t))),
            "squared": (each(at_least=t, squared=True), cp.square(cp.pos(t - f)) / 2),
            "squared hinges": (
                each(at_least=t, squared=True) + 2 * each(at_most=t, squared=True),
                cp.square(cp.pos(t - f)) / 2 + cp.square(cp.pos(f - t)),
            ),
            "tube": (tube(rows, t, 0.2, weights), cp.pos(cp.abs(f - t) - 0.2)),
            "linear": (-linear(rows, weights) / 50, -f / 50),
        }[kind]
        ours, theirs = ours + c * term, theirs + c * (own * (1 if weights is None else weights)) @ loss
    problem = cp.Problem(cp.Minimize(theirs))
    tol = 1e-9 if kernel == "wide" else 1e-10  # the most that Clarabel reaches
    problem.solve(solver="CLARABEL", tol_gap_abs=tol, tol_gap_rel=tol, tol_feas=tol)
    return ours, first.at(T), features(T) @ z.value + b.value, problem.value


each_kind = pytest.mark.parametrize("bias", [True, False], ids=["penalised", "free"])
each_norm = pytest.mark.parametrize("norm", ["coefficients", "feature"])


@each_kind
@each_norm
@pytest.mark.parametrize("kernel", ["rbf", "linear", "wide", "landmarks"])
def test_random_combinations_of_terms(kernel, norm, bias):
    for seed in range(12):
        options = {"kernel": "rbf", "n_landmarks": 10} if kernel == "landmarks" else {"kernel": kernel}
        problem, points, expected, minimum = random_problem(seed, norm, bias, **options)
        f = problem.solve()
        assert f.converged, seed
        assert_close(f(points), expected)
        assert -solve_qp(problem.dual()).objective == pytest.approx(minimum, rel=1e-6), seed


@each_kind
@pytest.mark.parametrize("options", [{"kernel": "linear"}, {"kernel": "rbf", "n_landmarks": 140}], ids=str)
def test_random_combinations_on_many_rows(options, bias):
    for seed in range(3):
        problem, points, expected, _ = random_problem(seed, "feature", bias, sizes=(210, 190), **options)
        assert_close(problem.solve()(points), expected)


@each_kind
@each_norm
def test_a_hessian_whose_rows_are_computed_on_demand(norm, bias, monkeypatch):
    X, y = blobs((30, 330), gap=1.5)

    def solved():
        near, far = ts.SVC().class_rows(X, y)
        problem = squares(near) + hinge(far, at_least=1) + hinge(far, at_most=2, squared=True)
        return (problem + 0.3 * regulariser(norm, bias)).solve()(near + far)

    whole = solved()
    monkeypatch.setattr(
        "twinsphere.models.base.training.Sample.training_set.__defaults__", (Budget(0, 0, 0),)
    )
    assert_close(solved(), whole, 1e-6)


def test_sor_solves_the_same_dual():
    problem = squares(A) + hinge(B, at_least=1, squared=True) + hinge(A, at_most=0.1) + 0.3 * regulariser()
    assert_close(problem.solve(Solver("sor"))(B), problem.solve()(B))


def test_the_dual_is_the_papers():
    S, R = (np.column_stack([rows.X, np.ones(3)]) for rows in (A, B))
    dual = (squares(A) + 3 * hinge(B, at_least=2) + 0.1 * regulariser()).dual()
    assert_close(dual.hessian.times(np.eye(3)), R @ np.linalg.inv(S.T @ S + 0.1 * np.eye(2)) @ R.T, 1e-12)
    assert_close(np.array([dual.linear, dual.lower, dual.upper]), np.outer([2, 0, 3], np.ones(3)), 1e-12)


def test_a_tiny_ridge_loses_no_accuracy():
    x = np.linspace(-2, 2, 60)[:, None]
    near, far = ts.SVC(sigma=0.5**0.5).class_rows(x, np.arange(60) % 2)
    design = np.column_stack([np.exp(-((x - x.T) ** 2)), np.ones(60)])
    _, singular, Vt = np.linalg.svd(design[::2])
    whitened = design[1::2] @ Vt.T / np.sqrt(np.pad(singular, (0, 31)) ** 2 + 1e-12)
    dual = (squares(near) + hinge(far, at_least=1) + 1e-12 * regulariser()).dual()
    assert dual.hessian.times(np.eye(30)) == pytest.approx(whitened @ whitened.T, rel=1e-6, abs=1e-7)


def test_a_problem_displays_as_its_formula():
    problem = squares(A) + 2 * hinge(B, at_least=1, tau=0.5) - linear(B) + 0.1 * regulariser()
    expected = "min Σ_A ½f² + 2·Σ_B max(1 − f, −0.5(1 − f)) − Σ_B f + 0.1·½(‖v‖² + b²)"
    assert repr(problem) == f"{expected}   (A has 3 rows, B has 3 rows)"
    assert problem._repr_latex_().isascii() and r"\sum_B \max(1 - f" in problem._repr_latex_()
    other = hinge(A, at_most=-1, squared=True) + squares(B, Y[:3], np.ones(3)) + regulariser("feature", False)
    assert repr(other).startswith("min Σ_A ½max(0, f + 1)² + Σ_B sᵢ·½(f − tᵢ)² + ½‖w‖²")


def test_a_problem_takes_the_norm_of_the_model_whose_rows_it_has():
    model = ts.TWSVM(norm="feature")
    problem = model.plane(*model.class_rows(LINE, Y > 2))
    assert "‖w‖²" in repr(problem)
    alpha = np.zeros(6)
    model.fit(LINE, Y > 2)
    alpha[model.support_] = model.dual_coef_[0]
    assert_close(solve_qp(problem.dual()).x, alpha[3:], 1e-8)


@pytest.mark.parametrize(
    ("state", "cause"),
    [
        (lambda: squares(A), "regulariser"),
        (lambda: regulariser(), "no loss"),
        (lambda: squares(A) + 0 * regulariser(), "must be positive"),
        (lambda: squares(A) + regulariser() + regulariser("feature"), "one kind"),
        (lambda: regulariser() - hinge(A, at_least=1), "not convex"),
        (lambda: hinge(A), "one of at_least and at_most"),
        (lambda: hinge(A, at_least=0, at_most=1), "one of at_least and at_most"),
        (lambda: hinge(A, at_least=1, tau=-2), "not convex"),
        (lambda: hinge(A, at_least=1, tau=0.5, squared=True), "either"),
        (lambda: squares(A, Y), "one for each of the 3 rows"),
        (lambda: squares(A, np.nan), "finite"),
        (lambda: squares(A, weights=[1, -1, 1]), "weights"),
        (lambda: tube(A, 0, -1), "width"),
        (lambda: squares(LINE), "rows.at"),
        (lambda: np.ones(3) * squares(A), "weights="),
        (lambda: regulariser("euclidean"), "norm must"),
        (lambda: Dual(Multipliers(A, lower=0.0, upper=1.0), norm="features"), "norm must"),
        (lambda: Dual(Multipliers(A, lower=1.0, upper=0.0)), "lower bound is above"),
        (lambda: squares(A) + squares(ts.SVC().class_rows(LINE, Y > 2)[0]) + regulariser(), "one fit"),
        (lambda: linear(A) + regulariser(bias=False), "no minimum"),
        (lambda: hinge(A, at_least=0) + 2 * linear(B) + regulariser(bias=False), "no minimum"),
    ],
)
def test_a_problem_that_is_wrongly_stated_is_refused_by_name(state, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        state().solve()


def test_a_solution_does_not_depend_on_what_was_solved_on_the_same_rows_before():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(20, 2)), np.arange(20) % 2
    kinds = [
        (C, {side: target, "squared": squared})
        for C in (0.1, 10.0)
        for side, target in (("at_least", 1), ("at_most", -1))
        for squared in (False, True)
    ]

    def last_of(*sequence):
        near, far = ts.TWSVM(sigma=1.0).class_rows(X, y)
        found = [(squares(near) + C * hinge(far, **how) + regulariser()).solve() for C, how in sequence]
        return found[-1](far)

    for before, then in permutations(kinds, 2):
        assert_close(last_of(before, then), last_of(then), 1e-6)
