"""Models as users write them: against CVXPY, and everywhere that the library's own models work."""

import math
from dataclasses import dataclass

import cvxpy as cp
import numpy as np
import pytest

import oracles
import oracles_planes as planes
import twinsphere as ts
from oracles_samples import BINARY, EVERY_MODEL, assert_close, blobs, core, probes
from oracles_search import one_by_one
from twinsphere import plots
from twinsphere.models.planes import PlaneModel
from twinsphere.primal import hinge, regulariser, shared, squares, tube

pytestmark = pytest.mark.filterwarnings("error")
X, y = blobs((17, 14, 11), gap=1.5)
FOLDS = ts.stratified_folds(y, 2)


@dataclass
class MyTwin(ts.TwinClassifier):
    """A twin SVM with the pinball loss."""

    C: float = 1.0
    tau: float = 0.5
    ridge: float = 0.1

    def plane(self, near, far):
        return squares(near) + self.C * hinge(far, at_least=1, tau=self.tau) + self.ridge * regulariser()


@dataclass
class MyMargin(ts.MarginClassifier):
    C: float = 1.0

    def primal(self, negative, positive):
        errors = hinge(negative, at_most=-1, squared=True) + hinge(positive, at_least=1, squared=True)
        return self.C * errors + regulariser("feature")


@dataclass
class MyRegressor(ts.Regressor):
    C: float = 4.0
    width: float = 0.1

    def primal(self, rows):
        return self.C * tube(rows, rows.y, self.width) + regulariser("feature", bias=False)


@pytest.mark.parametrize("kernel", ["rbf", "linear"])
@pytest.mark.parametrize("norm", ["coefficients", "feature"])
@pytest.mark.parametrize("distance", ["geometric", "functional"])
def test_the_example_equals_its_primal(kernel, norm, distance):
    rows, labels = blobs((23, 19), gap=1.3)
    s = oracles.Setting(rows, probes(rows), oracles.gaussian(1.5) if kernel == "rbf" else oracles.linear)
    found = []
    for (sign, own, other), C in zip(planes.sides(labels), (3.0, 0.7)):
        if norm == "coefficients":
            p = planes.Plane(s, labels >= 0)
            size, f = p.size, p.at(rows)
        else:
            known, unseen = s.features(labels >= 0)
            w, b = cp.Variable(known.shape[1]), cp.Variable()
            size, f = (cp.sum_squares(w) + b**2) / 2, known @ w + b
        u = 1 + sign * f[other]
        oracles.minimise(cp.sum_squares(f[own]) / 2 + C * cp.sum(cp.maximum(u, -0.5 * u)) + 0.1 * size)
        values, length = p.result() if norm == "coefficients" else ((unseen @ w + b).value, cp.norm(w).value)
        found.append((values, length if distance == "geometric" else 1.0))
    model = MyTwin(C=0.7, C2=3.0, kernel=kernel, sigma=1.5, norm=norm, distance=distance).fit(rows, labels)
    assert_close(model.function_values(s.T), planes.nearest(found).values)
    assert_close(model.decision_function(s.T), planes.nearest(found).scores)
    assert model.duality_gap_ < 1e-8


@pytest.mark.parametrize("model", [m for m in BINARY if isinstance(m, ts.TwinClassifier)], ids=repr)
@pytest.mark.parametrize("norm", ["coefficients", "feature"])
def test_every_twin_takes_a_second_penalty_and_either_norm(model, norm):
    rows, labels = blobs((17, 14), gap=1.5)
    options = {"norm": norm} | ({"nu": 0.3} if isinstance(model, ts.TPMSVM) else {})

    def values(**penalties):
        return type(model)(**options, **penalties).fit(rows, labels).function_values(rows)

    both = values(C=2.0, C2=0.5)
    assert_close(both, np.column_stack([values(C=0.5)[:, 0], values(C=2.0)[:, 1]]), 1e-9)
    options["norm"] = "feature" if norm == "coefficients" else "coefficients"
    assert np.abs(values(C=2.0, C2=0.5) - both).max() > 1e-3


@pytest.mark.parametrize("model", [m for m in EVERY_MODEL if isinstance(m, PlaneModel)], ids=repr)
def test_the_functional_distance_is_the_plain_value(model):
    fitted = type(model)(distance="functional").fit(X, y)
    assert (fitted.scales_ == 1).all()
    assert_close(fitted.function_values(X), type(model)().fit(X, y).function_values(X), 1e-12)


def assert_search_equals_fits(model, grid, labels=y, scoring=None, measure=ts.accuracy):
    search = ts.GridSearch(model, grid, FOLDS, scoring).fit(X, labels)
    expected = one_by_one(model, search.grid_, X, labels, FOLDS, measure=measure)
    np.testing.assert_allclose(search.fold_scores_.reshape(expected.shape), expected, rtol=1e-6)
    assert np.nanstd(expected, axis=0).all()
    return search


def test_a_search_equals_separate_fits_and_shares_its_factorisations(monkeypatch):
    grid = {"sigma": [1.0, 3.0], "C": [0.01, 0.1, 1, 10], "tau": [0.0, 0.5, 1.0], "ridge": [0.01, 1.0]}
    assert_search_equals_fits(MyTwin(), grid | {"distance": ["geometric", "functional"]})
    sizes, cholesky = [], ts.solvers.ridge.cholesky
    monkeypatch.setattr("twinsphere.solvers.ridge.cholesky", lambda M: sizes.append(len(M)) or cholesky(M))
    ts.GridSearch(MyTwin(), grid | {"distance": ["geometric", "functional"]}, FOLDS).fit(X, y)
    # Six planes for each fold, width and ridge, and for the final fit. Separate fits would need 1,158.
    assert len(sizes) == 6 * (2 * 2 * 2 + 1)


def test_equal_problems_are_solved_once(monkeypatch):
    calls, solve = [], ts.solvers.exact.solve_from
    monkeypatch.setattr("twinsphere.solvers.exact.solve_from", lambda *a: calls.append(1) or solve(*a))
    counts = []
    for grid in (
        {"C": [0.01]},
        {"C": [0.01, 0.01], "generations": [1, 2], "distance": ["geometric", "functional"]},
    ):
        ts.GridSearch(MyTwin(), grid, FOLDS).fit(X, y)
        counts.append(len(calls))
    assert counts == [18, 36]


@shared
def spread(rows, power):
    return rows.X.std(axis=1) ** power


AWKWARD = {
    "if": lambda m, far: (m.C if m.C > 1 else 1 / m.C) * hinge(far, at_least=1),
    "math": lambda m, far: math.sqrt(m.C) * hinge(far, at_least=round(m.C) + 1),
    "weights": lambda m, far: hinge(far, at_least=1, weights=m.C * np.linspace(0.1, 1, len(far))),
    "targets": lambda m, far: hinge(far, at_least=1 + m.C * far.X[:, 0]),
    "isinstance": lambda m, far: (m.C if isinstance(m.C, float) else 1e-3) * hinge(far, at_least=1),
    "text": lambda m, far: len(str(m.C)) ** 4 / 100 * hinge(far, at_least=1),
    "lookup": lambda m, far: {0.01: 9.0}.get(m.C, 0.01) * hinge(far, at_least=1),
    "rows": lambda m, far: hinge(far[: 1 + int(m.C)], at_least=1),
    "method": lambda m, far: m.C.as_integer_ratio()[0] % 7 * hinge(far, at_least=1),
    "numpy": lambda m, far: np.clip(m.C, 0.1, 2) * hinge(far, at_least=1, squared=True),
    "shared": lambda m, far: squares(far, 1, weights=spread(far, m.C)),
}


@pytest.mark.parametrize("case", AWKWARD)
def test_whatever_a_model_does_with_a_parameter_the_search_equals_separate_fits(case):
    @dataclass
    class Awkward(MyTwin):
        def plane(self, near, far):
            return squares(near) + AWKWARD[case](self, far) + self.ridge * regulariser()

    assert_search_equals_fits(Awkward(), {"C": [0.01, 0.3, 2.0, 7.5], "ridge": [0.1, 3.0]})


def test_a_rule_that_reads_a_parameter_and_a_value_derived_on_construction():
    @dataclass
    class Biased(MyTwin):
        lean: float = 0.0

        def __post_init__(self):
            self.offset = 2 * self.lean

        def pair_score(self, values, scales):
            return super().pair_score(values, scales) + self.offset

    assert_search_equals_fits(Biased(), {"lean": [-0.2, 0.0, 0.1], "C": [1.0, 0.1]})


def test_a_margin_classifier_and_a_regressor_are_searched():
    assert list(assert_search_equals_fits(MyMargin(), None).grid_) == ["sigma", "C"]
    target, grid = X[:, 0] * X[:, 1], {"C": [0.1, 10.0], "width": [0.0, 0.1, 0.5]}
    search = assert_search_equals_fits(MyRegressor(), grid, target, "mae", lambda a, b: np.abs(a - b).mean())
    assert search.best_score_ == search.scores_.min()
    assert search.score(X, target) == pytest.approx(-np.abs(search.predict(X) - target).mean())


@pytest.mark.parametrize("scheme", [ts.OneVsOne, ts.OneVsRest, ts.DAG, ts.TreeSVM])
def test_schemes_and_landmarks(scheme):
    same = scheme(MyTwin(tau=0.0, n_landmarks=15)).fit(X, y)
    assert_close(same.function_values(X), scheme(ts.TWSVM(n_landmarks=15)).fit(X, y).function_values(X), 1e-9)


def test_compare_and_the_plots():
    result = ts.compare([MyTwin(tau=0.0, sigma=2.0, ridge=0.1), ts.TWSVM(sigma=2.0)], ["iris"], tune=False)
    assert len(set(result.table().mean.ravel())) == 1
    ax = plots.decision_regions(MyTwin(kernel="linear").fit(X[:, :2], y), X[:, :2], y, planes=True)
    without = plots.decision_regions(MyTwin(kernel="linear").fit(X[:, :2], y), X[:, :2], y, planes=False)
    assert len(ax.collections) > len(without.collections)


@pytest.mark.parametrize(
    "model", [MyTwin(), ts.DAG(MyMargin()), ts.GridSearch(MyRegressor(), {"C": [1, 2]})], ids=repr
)
def test_saving(model, tmp_path):
    ts.save(model.fit(X, y), tmp_path / "m")
    loaded = ts.load(tmp_path / "m")
    assert repr(loaded) == repr(model) and (loaded.predict(X) == model.predict(X)).all()


@pytest.mark.parametrize(
    "model", [MyTwin(), MyMargin(), MyRegressor(), *(m for m in EVERY_MODEL if core(m) is m)], ids=repr
)
def test_sound_models_pass_the_check(model):
    assert len(ts.check_model(model)) == 6


class Undecorated(ts.TWSVM):
    tau: float = 0.5


class Reversed(MyTwin):
    def plane(self, near, far):
        return super().plane(far, near)


class Unseeded(MyTwin):
    def plane(self, near, far):
        return super().plane(near, far) + squares(near, weights=np.random.default_rng().random(len(near)))


class Centred(MyTwin):
    def pair_score(self, values, scales):
        return (scores := super().pair_score(values, scales)) - scores.mean() / 10


class Forgetful(MyTwin):
    def fit(self, X, y):
        self.flip = True
        return super().fit(X, y)

    def predict(self, X):
        return super().predict(X)[:: 1 if self.flip else -1]


class Silent(MyTwin):
    def plane(self, near, far):
        super().plane(near, far)


class Meddling(MyTwin):
    def plane(self, near, far):
        far.weights[0] *= 2
        return super().plane(near, far)


@dataclass
class Growing(MyTwin):
    def __post_init__(self):
        self.C *= 4


def test_a_plane_that_is_zero_is_reported():
    class Flat(MyTwin):
        def plane(self, near, far):
            return tube(near, 0, 0) + 0.01 * hinge(far, at_least=1) + regulariser()

    with pytest.warns(ts.DegenerateWarning, match="no direction"):
        assert (Flat(kernel="linear").fit(X, y).scales_ == 1).all()


@pytest.mark.parametrize(
    ("kind", "cause"),
    [
        (Undecorated, "tau is not one.*@dataclass"),
        (Reversed, "sign or the rule reversed"),
        (Unseeded, "random_state"),
        (Silent, "must return a sum of terms"),
        (Meddling, "read-only"),
        (Growing, "changes C when it is built"),
        (Centred, "each column"),
        (Forgetful, "saved.*flip"),
        (ts.TwinClassifier, r"must define plane\(self, near, far\)"),
    ],
)
def test_the_check_names_a_mistake(kind, cause):
    with pytest.raises(ValueError, match=cause):
        ts.check_model(kind())


def test_a_search_scores_both_the_plain_and_the_squared_hinge():
    @dataclass
    class Either(MyTwin):
        squared: bool = False

        def plane(self, near, far):
            return squares(near) + self.C * hinge(far, at_least=1, squared=self.squared) + regulariser()

    grid = {"squared": [True, False], "C": [0.1, 10.0]}
    two = y == y[0]
    scores = ts.GridSearch(Either(), grid, FOLDS, scoring="accuracy").fit(X, two).fold_scores_
    assert_close(scores.reshape(4, -1), one_by_one(Either(), grid, X, two, FOLDS), 1e-12)


def test_class_rows_give_the_problem_that_fit_solves():
    @dataclass
    class Normed(ts.MarginClassifier):
        norm: str = "feature"

        def primal(self, negative, positive):
            return hinge(negative, at_most=-1) + hinge(positive, at_least=1) + regulariser()

    model = Normed().fit(X, y == y[0])
    negative, positive = model.class_rows(X, y == y[0])
    f = model.primal(negative, positive).solve()
    assert_close(f(positive), model.decision_function(positive.X), 1e-8)


def test_fitted_models_in_a_users_attributes_are_saved_fitted(tmp_path):
    model = MyTwin().fit(X, y)
    model.scaler_, model.experts_ = ts.Standardizer().fit(X), {"all": [ts.SVC().fit(X, y), ts.SVC()]}
    ts.save(model, tmp_path / "model")
    loaded = ts.load(tmp_path / "model")
    fitted, unfitted = loaded.experts_["all"]
    assert (loaded.scaler_.transform(X) == model.scaler_.transform(X)).all()
    assert (fitted.decision_function(X) == model.experts_["all"][0].decision_function(X)).all()
    assert not hasattr(unfitted, "weights_")
