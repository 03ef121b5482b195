"""A search scores the model that it was given, by the measure that it was given, wherever it runs."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn import metrics, svm
from sklearn.base import clone
from sklearn.compose import ColumnTransformer
from sklearn.ensemble import StackingClassifier
from sklearn.model_selection import GridSearchCV, GroupKFold, cross_val_score
from sklearn.pipeline import make_pipeline

import twinsphere as ts
from oracles_samples import CLASSIFIERS, assert_close, blobs
from oracles_search import one_by_one
from twinsphere.evaluation.search import cores

pytestmark = pytest.mark.filterwarnings("error")
X, y = blobs((70, 14), gap=0.8)
FOLDS, GRID = ts.stratified_folds(y, 3), {"C": [0.1, 1.0]}


class Balanced(ts.SVC):
    def fit(self, X, y):
        return super().fit(X, y, sample_weight=len(y) / np.bincount(y)[y])


class Contrary(ts.TWSVM):
    def predict(self, X):
        return 1 - super().predict(X)


class OwnArgument(ts.SVC):
    def __init__(self, columns=1, **shared):
        super().__init__(**shared)
        self.columns = columns

    def fit(self, X, y):
        return super().fit(X[:, : self.columns], y)

    def predict(self, X):
        return super().predict(X[:, : self.columns])


class Shifting:
    def predict(self, X):
        return (self.decision_function(X) > -0.9).astype(int)


class Mixed(Shifting, ts.SVC):
    pass


@pytest.mark.parametrize("model", [Balanced(), Contrary(), OwnArgument(columns=2), Mixed()], ids=repr)
def test_a_subclass_is_scored_and_not_its_parent(model):
    expected = one_by_one(model, GRID, X, y, FOLDS, measure=ts.recall)
    parent = ts.TWSVM() if isinstance(model, ts.TWSVM) else ts.SVC()
    assert not np.allclose(expected, one_by_one(parent, GRID, X, y, FOLDS, measure=ts.recall))
    assert_close(ts.GridSearch(model, GRID, FOLDS, "recall").fit(X, y).fold_scores_, expected, 1e-12)
    result = ts.compare([model], {"rare": (X, y)}, cv=3, tune=False)
    assert result.table().mean[0, 0] == pytest.approx(one_by_one(model, {}, X, y, FOLDS).mean())
    with pytest.raises(ValueError, match="overrides neither"):
        ts.OneVsRest(model).fit(X, y)


@pytest.mark.parametrize(
    ("model", "grid"),
    [(ts.SVDD(), None), (ts.OneClassSVM(), None), (svm.OneClassSVM(), {"nu": [0.01, 0.03]})],
    ids=repr,
)
def test_a_detector_is_fitted_on_the_normal_rows(model, grid):
    rng = np.random.default_rng(0)
    rows = np.vstack([rng.normal(size=(300, 2)), rng.normal(4, 0.5, (60, 2))])
    labels = np.repeat([1, -1], [300, 60])
    search = ts.GridSearch(model, grid).fit(rows, labels)
    assert_close(search.standardizer_.mean_, rows[:300].mean(axis=0), 1e-12)
    alone = clone(model).set_params(**search.best_params_).fit(search.standardizer_.transform(rows[:300]))
    assert (search.predict(rows) == alone.predict(search.standardizer_.transform(rows))).all()
    assert (search.predict(rng.normal(size=(2000, 2))) == -1).mean() < 0.1  # fitted on all, it would be 0.4
    assert (search.predict(rng.normal(4, 0.5, (200, 2))) == -1).mean() > 0.95
    untuned = ts.compare(
        [clone(model).set_params(nu=0.05)], {"log": (rows, labels)}, tune=False, scoring="g_mean"
    )
    assert untuned.table().mean[0, 0] > 0.93
    with pytest.raises(ValueError, match="only one class"):
        ts.GridSearch(model, grid).fit(rows[:300], labels[:300])


@pytest.mark.parametrize("model", [ts.SVC(), Balanced(), ts.OneVsRest(ts.TWSVM()), svm.SVC()], ids=repr)
@pytest.mark.parametrize(
    ("scoring", "name"),
    [
        (metrics.roc_auc_score, "roc_auc"),
        (partial(metrics.average_precision_score, pos_label=1), "average_precision"),
        (metrics.get_scorer("roc_auc"), "roc_auc"),
        (lambda y_true, y_score: metrics.roc_auc_score(y_true, y_score), "roc_auc"),
    ],
)
def test_a_measure_of_scores_is_given_scores(model, scoring, name):
    grid = GRID if hasattr(model, "C") else {"model__C": GRID["C"]}
    search = ts.GridSearch(model, grid, FOLDS, scoring, standardize=False).fit(X, y)
    theirs = GridSearchCV(model, grid, cv=FOLDS, scoring=name).fit(X, y)
    assert_close(search.scores_, theirs.cv_results_["mean_test_score"], 1e-12)
    assert search.score(X, y) == pytest.approx(theirs.score(X, y))


@pytest.mark.parametrize(
    ("model", "scoring", "cause"),
    [
        (ts.DAG(ts.SVC()), metrics.roc_auc_score, "only labels"),
        (ts.SVC(), metrics.log_loss, "is lower"),
        (ts.SVC(), metrics.zero_one_loss, "is lower"),
        (ts.SVC(), lambda y_true, y_prob: 0.0, "probabilities"),
        (ts.SVC(), "rmse", "scoring must be"),
    ],
)
def test_a_measure_that_would_mislead_is_refused(model, scoring, cause):
    with pytest.raises(ValueError, match=cause):
        ts.GridSearch(model, scoring=scoring).fit(X, y)


@pytest.mark.parametrize(
    ("model", "searched"),
    [
        (ts.SVC(C=1000), ["sigma"]),
        (ts.SVC(1.0), ["sigma"]),
        (clone(ts.SVC().set_params(C=1.0)), ["sigma"]),
        (ts.SVC(sigma=2.0), ["C"]),
        (ts.SVC(**ts.SVC(C=3.0).get_params()), ["sigma"]),
        (ts.SVC(**ts.SVC().get_params()), ["sigma", "C"]),
        (ts.DAG(ts.SVC(C=5)), ["model__sigma"]),
        (ts.TreeSVM(), ["model__sigma", "model__C"]),
        (ts.TreeSVM().set_params(model__sigma=1.0), ["model__C"]),
        (ts.NuSVC(nu=0.2, nu_fraction=0.5), ["sigma"]),
    ],
    ids=repr,
)
def test_a_parameter_that_was_set_stays(model, searched):
    search = ts.GridSearch(model, cv=2).fit(X, y)
    assert list(search.grid_) == searched
    kept = {name: value for name, value in model.get_params().items() if name not in [*searched, "model"]}
    assert kept.items() <= search.best_estimator_.get_params().items()


def test_the_users_grid_overrides_a_parameter_that_was_set():
    assert ts.GridSearch(ts.SVC(C=1000), GRID, 2).fit(X, y).best_estimator_.C in GRID["C"]


@pytest.mark.parametrize("sizes", [(9, 1, 9, 9), (1, 9, 9, 1)])
def test_a_users_separations_serve_a_fold_that_lacks_a_class(sizes):
    rows, labels = blobs(sizes, gap=6.0)
    tree = ts.TreeSVM(separation=np.abs(np.subtract.outer([0, 1, 5, 7], [0, 1, 5, 7])))
    search = ts.GridSearch(tree, {"model__C": [1.0, 8.0]}, cv=3).fit(rows, labels)
    assert search.best_score_ > 0.8 and search.best_estimator_.tree_ == clone(tree).fit(rows, labels).tree_
    result = ts.compare([tree], {"few": (rows, labels)}, cv=3, tune=False)
    assert result.table().mean[0, 0] > 0.8


def test_ksvcr_refuses_very_many_classes_at_once():
    with pytest.raises(ValueError, match="120 classes, and the limit of KSVCR is 50"):
        ts.KSVCR().fit(*blobs([8] * 120))


def test_a_search_gives_scores_to_scikit_learn():
    search = ts.GridSearch(ts.SVC(), GRID, 2)
    fits = [(clone(search).fit(X[train], y[train]), test) for train, test in FOLDS]
    expected = [metrics.roc_auc_score(y[test], fit.decision_function(X[test])) for fit, test in fits]
    assert cross_val_score(search, X, y, cv=FOLDS, scoring="roc_auc").tolist() == expected
    stack = StackingClassifier([("search", search), ("twin", ts.TWSVM())], cv=2).fit(X, y)
    assert stack.stack_method_ == ["decision_function"] * 2
    assert_close(stack.transform(X)[:, 0], search.fit(X, y).decision_function(X))
    with pytest.raises(ts.NotFittedError):
        clone(search).decision_function(X)


@pytest.mark.parametrize("model", [*CLASSIFIERS, ts.GridSearch(ts.SVC(), GRID, 2)], ids=repr)
def test_metadata_routing_changes_no_score(model):
    pipeline = make_pipeline(ts.Standardizer(), model)
    plain = cross_val_score(pipeline, X, y, cv=FOLDS)
    with sklearn.config_context(enable_metadata_routing=True):
        assert (cross_val_score(pipeline, X, y, cv=FOLDS) == plain).all()


@pytest.mark.parametrize("scoring", ["accuracy", "f1", metrics.roc_auc_score, metrics.get_scorer("roc_auc")])
def test_a_weight_in_scoring_counts_as_that_many_rows(scoring):
    search, counts = ts.GridSearch(ts.SVC(), GRID, 2, scoring).fit(X, y), np.arange(len(y)) % 4
    expected = search.score(X.repeat(counts, axis=0), y.repeat(counts))
    assert search.score(X, y, counts / 10) == pytest.approx(expected) != search.score(X, y)


def test_requested_weights_and_groups_arrive():
    weights, groups = np.where(y, 5.0, 1.0), np.arange(len(y)) // 4
    with sklearn.config_context(enable_metadata_routing=True):
        model = ts.SVC().set_fit_request(sample_weight=True)
        pipeline = clone(make_pipeline(model)).fit(X, y, sample_weight=weights)
        search = ts.GridSearch(ts.SVC(), GRID, GroupKFold(3)).set_fit_request(groups=True)
        routed = clone(make_pipeline(search)).fit(X, y, groups=groups)[0]
        with pytest.raises(TypeError, match="takes no groups"):
            model.set_fit_request(groups=True)
    assert_close(pipeline.decision_function(X), ts.SVC().fit(X, y, weights).decision_function(X))
    assert (routed.fold_scores_ == search.fit(X, y, groups=groups).fold_scores_).all()


def test_column_names_reach_the_model():
    frame = pd.DataFrame(X, columns=list("pqr"), index=np.arange(len(y))[::-1])
    search = ts.GridSearch(ts.SVC(), GRID, 2, standardize=False).fit(frame, y)
    assert search.best_estimator_.feature_names_in_.tolist() == list("pqr")
    by_name = make_pipeline(ColumnTransformer([("two", ts.Standardizer(), ["r", "p"])]), ts.SVC())
    named = ts.GridSearch(by_name, {"svc__C": GRID["C"]}, 2, standardize=False).fit(frame, y)
    plain = ts.GridSearch(ts.SVC(), GRID, 2).fit(X[:, [2, 0]], y)
    assert_close(named.decision_function(frame), plain.decision_function(X[:, [2, 0]]))
    pipeline = clone(make_pipeline(ts.Standardizer(), ts.SVC()).set_output(transform="pandas")).fit(frame, y)
    assert pipeline[1].feature_names_in_.tolist() == list("pqr")
    assert pipeline[0].transform(frame).index.equals(frame.index)


@dataclass
class Unsendable(ts.SVC):
    def __reduce__(self):
        raise TypeError("this model stays in its process")


@pytest.mark.parametrize("model", [ts.HAMBSVM(), Unsendable()], ids=repr)
def test_other_processes_give_the_same_scores(model, monkeypatch):
    rows, labels = blobs((30, 30, 30), gap=1.5)
    alone = ts.GridSearch(model, n_jobs=1).fit(rows, labels)
    assert cores._pool(1).submit(cores._ready).result()
    here, score = [], ts.evaluation.search.holdout.Holdout.__init__
    monkeypatch.setattr(
        ts.evaluation.search.holdout.Holdout, "__init__", lambda *a: here.append(1) or score(*a)
    )
    assert (ts.GridSearch(model, n_jobs=2).fit(rows, labels).fold_scores_ == alone.fold_scores_).all()
    assert (len(here) == 5 * len(alone.grid_["sigma"])) == isinstance(model, Unsendable)


@pytest.mark.parametrize("model", [ts.SVC(), ts.HAMBSVM(), ts.LSTSVM(), Balanced()], ids=repr)
def test_pruning_keeps_the_best_third_and_changes_no_score(model):
    rows, labels = blobs((60, 50), gap=0.9)
    full, pruned = (ts.GridSearch(model, prune=prune).fit(rows, labels) for prune in (False, True))
    is_scored = ~np.isnan(pruned.fold_scores_)
    assert (pruned.fold_scores_[is_scored] == full.fold_scores_[is_scored]).all()
    assert is_scored[..., 0].all() and is_scored[..., -1].mean() < 0.5
    first = full.fold_scores_[..., 0]
    assert is_scored[..., 1][first >= np.sort(first, axis=None)[-(first.size // 3)]].all()
    assert pruned.best_score_ == np.nanmax(pruned.scores_) >= np.quantile(full.scores_, 0.9)


def test_pruning_takes_back_dropped_points_if_the_rest_become_infeasible():
    rows, labels = np.arange(40.0)[:, None], np.repeat([0, 1], [30, 10])
    balanced, unbalanced = np.r_[0:30:6, 31:40:2], np.r_[0:30, 31, 33]
    folds = [(train, np.setdiff1d(np.arange(40), train)) for train in (balanced, unbalanced)]

    def most_support(model, X, y):
        return len(model.support_)

    search = ts.GridSearch(ts.NuSVC(), {"nu": [0.9, 0.1, 0.8, 0.05]}, folds, most_support, prune=True)
    assert search.fit(rows, labels).best_params_["nu"] <= 0.1


def test_the_optimistic_estimate_takes_the_best_point_even_if_all_the_rows_rule_it_out():
    rows, labels = np.append(np.linspace(0, 1, 30), np.linspace(3, 4, 6))[:, None], np.repeat([0, 1], [30, 6])
    fold = np.array([0, 10, 20, 30, 32, 34]), np.array([5, 15, 31, 33])  # balanced, so it allows any ν
    search = ts.GridSearch(ts.NuSVC(), {"nu": [0.6, 0.2]})
    result = ts.compare([search], {"line": (rows, labels)}, cv=[fold], estimate="optimistic")
    assert result.records[0]["params"] == {"nu": 0.6}


@pytest.mark.parametrize("model", [ts.SVC(), svm.SVC()], ids=["together", "separately"])
def test_the_minority_class_is_that_of_all_the_rows_in_every_fold(model):
    y = np.repeat([0, 1], [30, 20])
    X = np.random.default_rng(0).normal(size=(50, 2)) + y[:, None]
    test = np.r_[0:4, 30:42]  # here class 0 is the smaller
    train = np.setdiff1d(np.arange(50), test)
    search = ts.GridSearch(model, {"C": [1.0]}, [(train, test)], "minority_f1", standardize=False).fit(X, y)
    predicted = clone(model).fit(X[train], y[train]).predict(X[test])
    of_majority, of_minority = metrics.f1_score(y[test], predicted, average=None)
    assert search.best_score_ == pytest.approx(of_minority) != of_majority


def test_a_fold_may_lack_the_minority_class_altogether():
    y = np.repeat([0, 1, 2], [10, 10, 2])
    X = np.random.default_rng(0).normal(size=(22, 2)) + y[:, None]
    folds = [(np.arange(0, 20, 2), np.arange(1, 20, 2))]
    assert ts.GridSearch(ts.SVC(), {"C": [1.0]}, folds, "minority_f1").fit(X, y).best_score_ == 0
