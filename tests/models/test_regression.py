"""SVR and TSVR: against their primals and LIBSVM, on targets of any size, and on awkward inputs."""

from dataclasses import dataclass

import cvxpy as cp
import numpy as np
import pytest
from sklearn import metrics, svm
from sklearn.base import clone
from sklearn.linear_model import Ridge
from sklearn.model_selection import LeaveOneOut
from sklearn.utils.estimator_checks import check_estimator

import oracles
import twinsphere as ts
from oracles_samples import assert_close, probes
from oracles_search import one_by_one
from twinsphere.primal import regulariser, tube

pytestmark = pytest.mark.filterwarnings("error::twinsphere.ConvergenceWarning", "error::RuntimeWarning")
rng = np.random.default_rng(0)
X = rng.normal(size=(48, 2))
y = np.sin(1.5 * X[:, 0]) + X[:, 1] + 0.1 * rng.normal(size=len(X))
T, WEIGHTS = probes(X), rng.integers(0, 4, len(X))
FOLDS = ts.stratified_folds(np.zeros(len(X)), 3)
KERNELS = {"rbf": oracles.gaussian(1.2), "linear": oracles.linear}
ALL = np.ones(len(X), dtype=bool)


@dataclass
class UsersRegressor(ts.Regressor):
    C: float = ts.parameter("scale", grid=[2, 8], holds="target")
    width: float = ts.parameter("scale", grid=[0.05], holds="target")

    def primal(self, rows):
        return self.C * tube(rows, rows.y, self.width) + regulariser("feature", bias=False)


@pytest.fixture(params=[ts.SVR(), ts.TSVR(), ts.TSVR(norm="feature")], ids=repr)
def model(request):
    return clone(request.param)


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("epsilon", [0.0, 0.2])
def test_svr_equals_its_primal(kernel, epsilon):
    size, f, unseen = oracles.affine(oracles.Setting(X, T, KERNELS[kernel]), ALL)
    oracles.minimise(size + 3 * cp.sum(cp.pos(cp.abs(f - y) - epsilon)))
    fitted = ts.SVR(3, epsilon, kernel=kernel, sigma=1.2).fit(X, y)
    assert_close(fitted.predict(T), unseen.value)
    assert fitted.duality_gap_ < 1e-8


@pytest.mark.parametrize("kernel", ["rbf", "linear", "poly"])
@pytest.mark.parametrize("weights", [None, WEIGHTS + 0.5], ids=["plain", "weighted"])
def test_svr_equals_libsvm(kernel, weights):
    ours = ts.SVR(C=20, epsilon=2, kernel=kernel, sigma=2.0).fit(X, 10 * y + 50, weights)
    theirs = svm.SVR(C=20, epsilon=2, kernel=kernel, gamma=1 / 8, coef0=1, tol=1e-8).fit(
        X, 10 * y + 50, weights
    )
    assert_close(ours.predict(T), theirs.predict(T), 1e-5)
    assert ours.support_.tolist() == theirs.support_.tolist()
    assert_close(ours.dual_coef_, theirs.dual_coef_, 1e-3)


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("norm", ["coefficients", "feature"])
def test_tsvr_equals_its_primals(kernel, norm):
    k, bounds = KERNELS[kernel], []
    is_plain = norm == "coefficients" and kernel != "linear"
    known, unseen = (k(X, X), k(T, X)) if is_plain else oracles.Setting(X, T, k).features(ALL)
    for side, C in (-1, 0.7), (1, 2.0):
        w, b = cp.Variable(known.shape[1]), cp.Variable()
        residual = y + side * 0.15 - (known @ w + b)
        oracles.minimise(
            cp.sum_squares(residual) / 2 + C * cp.sum(cp.pos(side * residual)) + 0.15 * cp.sum_squares(w)
        )
        bounds.append((unseen @ w + b).value)
    fitted = ts.TSVR(0.7, 0.15, 0.3, C2=2.0, norm=norm, kernel=kernel, sigma=1.2).fit(X, y)
    assert_close(fitted.function_values(T), np.column_stack(bounds))
    assert_close(fitted.predict(T), np.mean(bounds, axis=0))
    assert fitted.duality_gap_ < 1e-8


def test_a_case_by_hand():
    # The flattest line within 0.5 of (0, 0) and of (2, 3) runs from 0.5 to 2.5.
    fitted = ts.SVR(C=10, epsilon=0.5, kernel="linear").fit([[0], [1], [2]], [0, 1.6, 3])
    assert_close(fitted.predict([[0], [2]]), np.array([0.5, 2.5]), 1e-9)
    assert fitted.support_.tolist() == [0, 2]


@pytest.mark.parametrize(("factor", "offset"), [(2e5, 5e5), (1e-3, 0), (1, 1e7), (-1e-9, 1e-6)])
@pytest.mark.parametrize("tuned", [False, True])
@pytest.mark.parametrize("model", [ts.SVR(), ts.TSVR(), UsersRegressor()], ids=repr)
def test_the_defaults_follow_the_units_of_the_target(model, tuned, factor, offset):
    model = ts.GridSearch(clone(model).set_params(sigma=1.5), cv=FOLDS) if tuned else model
    usual, scaled = clone(model).fit(X, y), clone(model).fit(X, factor * y + offset)
    assert_close((scaled.predict(T) - offset) / factor, usual.predict(T), 1e-6)
    assert scaled.score(X, factor * y + offset) > 0.95


def test_scale_is_the_deviation_and_a_number_is_kept():
    fitted = ts.SVR(C=3).fit(X, 100 * y)
    assert (fitted.C_, fitted.epsilon_, fitted.epsilon) == (3, pytest.approx(10 * y.std()), "scale")
    assert list(fitted.default_grid(X, y)) == ["sigma", "epsilon"]


def test_a_wild_target_does_not_set_the_tube():
    assert ts.SVR().fit(X, np.append(y[:-1], 99999)).score(X[:-1], y[:-1]) > 0.9


@pytest.mark.parametrize("name", ["auto-mpg", "diabetes", "penguins"])
def test_untuned_models_are_about_as_good_as_a_linear_fit_on_real_data(name):
    scores = ts.compare([ts.SVR(), ts.TSVR(), Ridge()], name, tune=False, cv=3).table().mean[0]
    assert (scores[:2] > scores[2] - 0.05).all()


def test_a_weight_repeats_a_row(model):
    expected = clone(model).fit(X.repeat(WEIGHTS, axis=0), y.repeat(WEIGHTS)).predict(T)
    assert_close(model.fit(X, y, WEIGHTS).predict(T), expected, 1e-6)


def test_landmarks(model):
    exact = model.fit(X, y).predict(T)
    errors = [np.abs(model.set_params(n_landmarks=n).fit(X, y).predict(T) - exact).mean() for n in (5, 40)]
    assert errors[1] < 0.03 < errors[0] and len(model.basis_) == model.n_landmarks_ <= 40


def test_svr_on_landmarks_equals_its_primal():
    fitted = ts.SVR(3, 0.2, sigma=1.2, n_landmarks=12).fit(X, y)
    is_landmark = np.isin(X[:, 0], fitted.basis_[:, 0])
    size, f, unseen = oracles.affine(oracles.Setting(X, T, KERNELS["rbf"], is_landmark), ALL)
    oracles.minimise(size + 3 * cp.sum(cp.pos(cp.abs(f - y) - 0.2)))
    assert_close(fitted.predict(T), unseen.value)


@pytest.mark.parametrize(
    ("scoring", "measure"),
    [
        ("r2", metrics.r2_score),
        ("rmse", metrics.root_mean_squared_error),
        ("mae", metrics.mean_absolute_error),
    ],
)
def test_a_search_equals_separate_fits(model, scoring, measure):
    grid = {"sigma": [1.0, 2.0], "C": ["scale", 0.1, 5.0], "epsilon": [0.0, 0.3]}
    grid |= {"ridge": [0.01, 1.0], "C2": [None, 2.0]} if isinstance(model, ts.TSVR) else {}
    search = ts.GridSearch(model, grid, FOLDS, scoring, n_jobs=1).fit(X, y)
    expected = one_by_one(model, grid, X, y, FOLDS, measure=measure)
    np.testing.assert_allclose(search.fold_scores_.reshape(expected.shape), expected, rtol=1e-5)
    assert search.best_score_ == pytest.approx(
        (max if scoring == "r2" else min)(expected.mean(axis=1)), rel=1e-5
    )


def test_the_librarys_error_functions_are_minimised_and_r2_needs_two_rows():
    search = ts.GridSearch(ts.SVR(), {"C": [1e-3, 1.0]}, FOLDS, ts.rmse).fit(X, y)
    assert search.best_params_ == {"C": 1.0}
    with pytest.raises(ValueError, match=r"two test rows.*rmse"):
        ts.GridSearch(ts.SVR(), cv=LeaveOneOut()).fit(X, y)


AWKWARD = {
    "constant target": (X, np.full(len(X), 0.3)),
    "zero target": (X, np.zeros(len(X))),
    "one row": (X[:1], y[:1]),
    "equal rows": (np.ones((9, 2)), np.full(9, 7e5)),
}


@pytest.mark.parametrize("case", AWKWARD)
@pytest.mark.parametrize("kernel", KERNELS)
def test_a_target_that_does_not_vary_is_predicted(model, case, kernel):
    rows, target = AWKWARD[case]
    assert model.set_params(kernel=kernel).fit(rows, target).predict(T) == pytest.approx(target[0], abs=1e-9)


@pytest.mark.parametrize("kernel", KERNELS)
def test_awkward_features_and_kinds_of_target(model, kernel):
    expected = model.set_params(kernel=kernel).fit(X, y).predict(X)
    padded = np.column_stack([X + 1e6, np.ones(len(X))])
    assert_close(model.fit(padded, y[:, None]).predict(padded), expected, 1e-5)
    assert_close(model.fit(X[::-1].tolist(), y[::-1].tolist()).predict(X), expected, 1e-6)
    assert model.fit(X, np.round(100 * y).astype(int)).score(X, 100 * y) > 0.7
    twice = model.fit(np.vstack([X, X]), np.append(y - 0.01, y + 0.01))  # equal rows with different targets
    assert twice.score(X, y) > 0.7
    assert model.fit(wide := np.random.default_rng(1).normal(size=(6, 300)), y[:6]).score(wide, y[:6]) > 0.5


@pytest.mark.parametrize(
    ("target", "cause"),
    [
        (y.astype(str), "hold numbers"),
        (np.append(y[1:], np.nan), "NaN"),
        (y[1:], "48 rows"),
        (X, "shape"),
        (None, "None"),
    ],
)
def test_a_bad_target_is_named_and_the_earlier_fit_is_kept(model, target, cause):
    before = model.fit(X, y).predict(T)
    with pytest.raises(ValueError, match=cause):
        model.fit(X, target)
    assert (model.predict(T) == before).all()


@pytest.mark.parametrize("params", [{"C": 0}, {"C": "auto"}, {"epsilon": -0.1}, {"epsilon": np.nan}])
def test_a_bad_parameter_is_named(model, params):
    with pytest.raises(ValueError, match=f"{min(params)} must be"):
        model.set_params(**params).fit(X, y)


@pytest.mark.parametrize("searched", [False, True])
def test_saving(model, searched, tmp_path):
    model = ts.GridSearch(model, {"C": ["scale", 1e4]}, FOLDS, "mae") if searched else model
    ts.save(model.fit(X, 1e5 * y), tmp_path / "m")
    loaded = ts.load(tmp_path / "m")
    assert repr(loaded) == repr(model) and (loaded.predict(T) == model.predict(T)).all()
    assert getattr(loaded, "best_estimator_", loaded).epsilon_ == pytest.approx(1e4 * y.std())


def test_saving_a_model_with_no_support_vectors(tmp_path):
    ts.save(fitted := ts.SVR(epsilon=100).fit(X, y), tmp_path / "m")
    assert not len(fitted.support_)
    assert ts.load(tmp_path / "m").predict(T) == pytest.approx((y.min() + y.max()) / 2)


def test_check_model(model):
    assert len(ts.check_model(model)) == 6


@pytest.mark.parametrize(
    "estimator", [ts.SVR(), ts.TSVR(), ts.GridSearch(ts.SVR(), {"epsilon": [0.1, 0.2]}, cv=2)], ids=repr
)
@pytest.mark.filterwarnings("ignore")
def test_scikit_learns_conventions(estimator):
    results = check_estimator(estimator, on_fail=None, on_skip=None)
    failed = {r["check_name"]: repr(r["exception"]) for r in results if r["status"] == "failed"}
    # These two need scikit-learn's own exception and warning classes, as for the classifiers.
    assert "NotFittedError" in failed.pop("check_estimators_unfitted")
    assert "DataConversionWarning" in failed.pop("check_supervised_y_2d")
    assert failed == {} and sum(r["status"] == "passed" for r in results) > 35


def test_a_target_that_is_too_large_is_named():
    with pytest.raises(ValueError, match=r"holds 1e\+60"):
        ts.SVR().fit([[0.0], [1.0]], [2.5, 1e60])
