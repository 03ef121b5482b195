"""One model on the outer folds of one data set: the unit of work that is run in parallel, and cached."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from threading import RLock
from time import perf_counter
from typing import Any, TypeAlias

import numpy as np

from twinsphere.arrays import Indices, Labels, Matrix, Vector
from twinsphere.evaluation.measures import as_columns, score_method, scores_of
from twinsphere.evaluation.rows import take_block, takes_groups, weighted
from twinsphere.evaluation.scaling import Standardizer
from twinsphere.evaluation.search import GridSearch
from twinsphere.evaluation.search.grid import reaches
from twinsphere.evaluation.search.scoring import resolve_scoring
from twinsphere.evaluation.sources import Folds
from twinsphere.models.base.estimator import is_precomputed
from twinsphere.models.base.parameters import for_classes
from twinsphere.primal.precomputed import check_square
from twinsphere.sparse import as_rows, stacked

Alteration: TypeAlias = Callable[[Matrix, Labels, np.random.Generator], tuple[Matrix, Labels]]

# Python's warning filters belong to the whole process. Two threads would take each other's warnings.
_WARNINGS_LOCK = RLock()


@dataclass
class FoldResult:
    """What one outer fold gave, in types that JSON can hold. A predicted class is given by its position."""

    fold: int
    predicted: list[Any]
    scores: list[Any] | None
    probabilities: list[Any] | None
    grid: dict[str, list[Any]]
    params: dict[str, Any]
    search_seconds: float
    fit_seconds: float
    predict_seconds: float
    n_support: int | None


@dataclass
class TrialResult:
    """A trial's folds, or else why there are none."""

    folds: list[FoldResult] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    error: str | None = None


@dataclass(frozen=True)
class Trial:
    """Everything that a piece of work depends on.

    Attributes:
        search: The model, its grid and how its rows are scaled. The grid may be a function.
        folds: The outer folds to run, and `first_fold` the number of the first of them.
        optimistic: Choose one point of the grid by its score on these very folds.
    """

    search: GridSearch
    X: Matrix
    y: Labels
    groups: Labels | None
    weights: Vector | None
    folds: Folds
    first_fold: int
    optimistic: bool
    alter: Alteration | None
    seed: int

    def run(self) -> TrialResult:
        """Do the work. Whatever a model raises or warns of becomes part of the result."""
        with _WARNINGS_LOCK, warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            try:
                results = self._results()
            except Exception as error:
                kind = "" if type(error) is ValueError else f"{type(error).__name__}: "
                return TrialResult(error=_one_line(f"{kind}{error}") or "ValueError")
        return TrialResult(results, list(dict.fromkeys(_one_line(warning.message) for warning in caught)))

    def _results(self) -> list[FoldResult]:
        if is_precomputed(self.search):
            check_square(self.X)
        if not self.optimistic:
            return [self._fold(i, self.search) for i in range(len(self.folds))]
        start = perf_counter()
        best, grid = self._best_on_outer_folds()
        point = {name: [value] for name, value in best.items()}
        share = (perf_counter() - start) / len(self.folds)
        search = replace(self.search, grid=point, cv=[])
        return [
            replace(self._fold(i, search), grid=_plain(grid), search_seconds=share)
            for i in range(len(self.folds))
        ]

    def _rows(self, rows: Indices, train: Indices) -> Matrix:
        return take_block(self.X, rows, train if is_precomputed(self.search) else None)

    def _training_rows(self, i: int) -> tuple[Matrix, Labels]:
        train = self.folds[i][0]
        if self.alter is None:
            return self._rows(train, train), self.y[train]
        # The generator does not depend on the model, so all models meet the same noise.
        rng = np.random.default_rng([self.seed, self.first_fold + i])
        X, y = self.alter(self._rows(train, train), self.y[train], rng)
        if is_precomputed(self.search) and not np.array_equal(X, self._rows(train, train)):
            raise ValueError("a precomputed kernel has no features to alter: only the labels can take noise")
        if self.weights is not None and len(y) != len(train):
            raise ValueError("alter added or removed rows, so their sample weights are unknown")
        return X if hasattr(X, "tocsr") else np.asarray(X), np.asarray(y)

    def _fold(self, i: int, search: GridSearch) -> FoldResult:
        (X, y), (train, test) = self._training_rows(i), self.folds[i]
        has_inner_folds = not isinstance(search.cv, list) or bool(search.cv)
        needs_groups = has_inner_folds or takes_groups(search.model)
        groups = self.groups[train] if self.groups is not None and needs_groups else None
        if groups is not None and len(y) != len(train):
            raise ValueError("alter added or removed rows, so their groups are unknown to the inner folds")
        if search.task != "regression" and not np.isin(classes := np.unique(self.y), y).all():
            search = replace(search, model=for_classes(search.model, classes, np.isin(classes, y)))
        unseen, start = self._rows(test, train), perf_counter()
        search = _with_grid(search, X, y).fit(X, y, groups=groups, **weighted(self.weights, train))
        fitted = perf_counter()
        predicted = search.predict(unseen)
        finished = perf_counter()

        model = search.best_estimator_
        last = (
            model.steps[-1][1] if hasattr(model, "named_steps") else getattr(model, "best_estimator_", model)
        )
        params = search.best_params_ or getattr(getattr(model, "estimator_", model), "best_params_", {})
        return FoldResult(
            fold=self.first_fold + i,
            predicted=self._checked(predicted).tolist(),
            scores=self._scores(search, unseen),
            probabilities=self._scores(search, unseen, "predict_proba"),
            grid=_plain(search.grid_),
            params={name: _for_json(value) for name, value in params.items()},
            search_seconds=fitted - start - search.refit_time_ if has_inner_folds else 0.0,
            fit_seconds=search.refit_time_,
            predict_seconds=finished - fitted,
            n_support=len(last.support_) if hasattr(last, "support_vectors_") else None,
        )

    def _checked(self, predicted: Labels) -> Any:
        if self.search.task == "regression":
            if not np.isfinite(predicted).all():
                raise ValueError("it predicted NaN or infinity")
            return np.ravel(predicted).astype(float)
        classes = np.unique(self.y)
        if unknown := set(np.unique(predicted).tolist()) - set(classes.tolist()):
            raise ValueError(f"it predicted {min(unknown)!r}, which is not a label of this data set")
        return classes.searchsorted(np.ravel(predicted).tolist())

    def _scores(self, search: GridSearch, X: Matrix, method: str | None = None) -> list[Any] | None:
        """The scores, or what `method` gives, for all the data set's classes. An error loses only these."""
        if search.task == "regression" or not hasattr(search, method or score_method(search) or ""):
            return None
        classes = np.unique(self.y)
        columns, own = np.zeros((X.shape[0], len(classes))), classes.searchsorted(search.classes_.tolist())
        try:
            columns[:, own] = getattr(search, method)(X) if method else as_columns(scores_of(search, X))
        except Exception as error:
            warnings.warn(f"its scores could not be kept: {error}", stacklevel=1)
            return None
        return (columns[:, 1] if len(classes) == 2 and not method else columns).tolist()

    def _best_on_outer_folds(self) -> tuple[dict[str, Any], dict[str, list[Any]]]:
        """The best point, and the grid."""
        search = replace(_with_grid(self.search, self.X, self.y), prune=False)
        if self.alter is None:
            # Not `best_params_`, which must also be feasible on all the rows together.
            search.set_params(cv=self.folds).fit(
                self.X, self.y, groups=self.groups, sample_weight=self.weights
            )
            scores = np.moveaxis(search.fold_scores_, -1, 0)
        else:
            scores = self._scores_on_altered_folds(search)
        mean = resolve_scoring(search.scoring, search.model).sign * np.mean(scores, axis=0).ravel()
        if np.isnan(mean).all():
            raise ValueError("no point of the grid can be fitted on every fold")
        best = np.argmax(reaches(mean, np.nanmax(mean)))
        return search.cv_results_["params"][best], search.grid_

    def _scores_on_altered_folds(self, search: GridSearch) -> Any:
        """Each fold has training rows of its own, so each is searched apart, on one grid."""
        if search.grid is None:
            search.grid = (
                replace(search, cv=self.folds[:1]).fit(self.X, self.y, sample_weight=self.weights).grid_
            )
        scores = []
        for i, (train, test) in enumerate(self.folds):
            X, y = self._training_rows(i)
            search.cv = [(np.arange(len(y)), len(y) + np.arange(len(test)))]
            weights = weighted(self.weights, both := np.concatenate([train, test]))
            X = self._rows(both, both) if is_precomputed(search) else stacked(as_rows(X), self.X[test])
            knows_groups = self.groups is not None and len(y) == len(train)
            groups = np.asarray(self.groups)[both] if knows_groups else None
            search.fit(X, np.concatenate([y, self.y[test]]), groups=groups, **weights)
            scores.append(search.fold_scores_[..., 0])
        return scores


def _with_grid(search: GridSearch, X: Matrix, y: Labels) -> GridSearch:
    """A copy of the search. If its grid is a function, that is called on the scaled rows."""
    if not callable(search.grid):
        return replace(search)
    return replace(search, grid=search.grid(Standardizer().fit_transform(X) if search.scales else X, y))


def _plain(grid: dict[str, list[Any]]) -> dict[str, list[Any]]:
    return {name: list(map(_for_json, values)) for name, values in grid.items()}


def _for_json(value: Any) -> Any:
    """Numbers, strings and None stay as they are. Anything else, such as a kernel function, is described."""
    value = value.item() if isinstance(value, np.generic) else value
    return value if isinstance(value, int | float | str | None) else getattr(value, "__name__", repr(value))


def _one_line(message: object) -> str:
    return " ".join(str(message).split())
