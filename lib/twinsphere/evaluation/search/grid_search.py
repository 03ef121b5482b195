"""The search as users see it: an estimator that tunes, scales and refits (chapter 17)."""

from collections.abc import Callable
from dataclasses import MISSING, dataclass, replace
from functools import wraps
from itertools import product
from time import perf_counter
from typing import Any, Self

import numpy as np

from twinsphere.arrays import Labels, Matrix
from twinsphere.errors import InfeasibleError
from twinsphere.evaluation.folds import as_groups
from twinsphere.evaluation.rows import as_table, counted, fit_arguments, learns_from, take_rows
from twinsphere.evaluation.search.fold import Fold, at_point, scaler_for
from twinsphere.evaluation.search.grid import checked_grid, reaches, score_grid
from twinsphere.evaluation.search.scoring import Scoring, resolve_scoring
from twinsphere.evaluation.search.splits import checked_targets, search_splits
from twinsphere.models.base import inputs
from twinsphere.models.base.estimator import Estimator, is_estimator, is_precomputed, task_of
from twinsphere.models.base.parameters import (
    BOOLEAN,
    NONE,
    SEED,
    Allowed,
    check_parameters,
    number,
    parameter,
    whole,
)

ESTIMATOR = Allowed(is_estimator, "an estimator, such as SVC()")


def if_the_model_has_it(method: Callable[..., Any]) -> Any:
    """A method that exists only if the search's model has one of that name, so that `hasattr` tells."""

    def bind(search: "GridSearch") -> Any:
        getattr(getattr(search, "best_estimator_", search.model), method.__name__)
        return wraps(method)(lambda X: method(search, X))

    return property(bind, doc=method.__doc__)


@dataclass
class GridSearch(Estimator):
    """Scores every point of a grid by cross-validation, and refits the best on all the rows.

    The scores are those that fitting each point separately would give. The points share kernels,
    factorisations and warm starts, which makes it several times faster than that. See eqs. 17.2 and 17.3.
    A detector such as `SVDD` is fitted on the rows labelled +1, and scored on those labelled −1 too.

    Args:
        model: One of this library's models, your own, or any estimator that follows scikit-learn's
            conventions.
        grid: A dict of lists of values. None takes the model's `default_grid`, which leaves alone any
            parameter that you have set.
        cv: A number of shuffled, stratified folds, a scikit-learn splitter, or a list of (train, test)
            row numbers. With a grid of one point the list may be empty, which fits the model and its
            scaling and scores nothing. "loo" is leave-one-out in closed form, for least-squares models.
            Each function's value is that of a fit without the row. The scaling, the planes' norms and
            any weights that the model derives are those of all the rows.
        scoring: The name of any measure, such as "accuracy", "g_mean", "mcc" or "roc_auc"; for a regressor
            "r2", "rmse" or "mae". None is accuracy, R² for a regressor, or g-mean for a detector. Of two
            classes, `classes_[1]` is positive. A test fold with one class gives every point an AUC of ½.
            It may also be a scikit-learn scorer, or a function of (y_true, y_pred) for which higher is
            better. If the function calls its second argument `y_score`, it is given `decision_function`.
        standardize: Fill missing values and scale the columns, from each training fold alone. See
            `Standardizer` for sparse rows. A precomputed kernel is never scaled.
        random_state: The seed of the folds.
        progress: Show a progress bar once the search has taken a second.
        prune: After each fold, keep only the best third of the points, and any that tie with them.
            A point that is not scored on every fold has the mean score NaN.
        n_jobs: How many cores to use, or −1 for all. None takes up to four, if the search is long enough to
            gain, and holds no function or class that another process might see differently.

    Attributes:
        best_params_: The point with the best mean score. Among equals the first wins, and the grid's last
            parameter varies fastest.
        best_score_: Its mean score. It has selection bias, so it is optimistic (eqs. 17.5 and 17.7).
        best_estimator_: The model at that point, fitted on all the rows, as `standardizer_` scales them.
        standardizer_: The filling and scaling that `predict` applies, or None.
        kernel_columns_: Only if a precomputed kernel was refitted on some of the rows: their numbers.
        grid_: The grid that was searched.
        scores_: The mean scores, with an axis for each parameter of `grid_`. An infeasible point has NaN.
        fold_scores_: The same with a last axis for the folds.
    """

    model: Any = parameter(MISSING, ESTIMATOR)
    grid: Any = None
    cv: Any = 5
    scoring: Any = None
    standardize: bool = parameter(True, BOOLEAN)
    random_state: int | None = parameter(0, SEED)
    progress: bool = True
    prune: bool = parameter(False, BOOLEAN)
    n_jobs: int | None = parameter(None, whole(1) | number(lambda value: value == -1, "-1") | NONE)

    def fit(self, X: Any, y: Any, *, groups: Any = None, sample_weight: Any = None) -> Self:
        """Search the grid, refit the best point, and return the search.

        `groups` names each row's group, such as its patient. No fold then trains and tests on one group.
        `sample_weight` weighs each row in the scaling, the fits and the scores.
        A row of weight zero is left out of everything.
        """
        check_parameters(self)
        return self._adopt(replace(self)._search(X, y, groups, sample_weight))

    def _search(self, X: Any, y: Any, groups: Any, sample_weight: Any) -> Self:
        scoring = resolve_scoring(self.scoring, self.model)
        table, precomputed = as_table(X, self.model), is_precomputed(self.model)
        y = checked_targets(self.model, y, table.shape[0])
        weights = None if sample_weight is None else inputs.as_weights(sample_weight, len(y))
        groups = None if groups is None else as_groups(groups, len(y))
        rows = counted(np.arange(len(y)), weights)
        scoring = scoring.for_labels(y[rows])
        rows = learns_from(self.model, y, rows)
        self.standardizer_ = scaler_for(table, rows, weights) if self.scales else None
        if precomputed and len(rows) < len(y):
            self.kernel_columns_ = rows
        scaled = self._scaled(take_rows(table, rows))
        self.grid_ = checked_grid(self.model, self.grid, scaled, y[rows])
        shape = [len(values) for values in self.grid_.values()]
        if isinstance(self.cv, list) and not self.cv and max(shape, default=1) == 1:
            self.fold_scores_ = np.full([*shape, 1], np.nan)
        else:
            folds = [
                Fold(table, y, train, test, self.scales, scoring, weights, precomputed, groups)
                for train, test in search_splits(self, scoring.measure, y, groups, weights)
            ]
            self.fold_scores_ = score_grid(
                self.model, self.grid_, folds, self.prune, self.n_jobs, self.progress
            )
        self.scores_ = np.asarray(self.fold_scores_.mean(axis=-1))
        start = perf_counter()
        self._refit_the_best(scoring, scaled, y[rows], fit_arguments(self.model, rows, weights, groups))
        self._refit_time_ = perf_counter() - start
        if self.task != "regression":
            self.classes_ = getattr(self.best_estimator_, "classes_", np.unique(y))
        inputs.remember_columns(self, X, table)
        return self

    def _refit_the_best(self, scoring: Scoring, X: Any, y: Labels, extra: dict[str, Any]) -> None:
        """A point can be feasible on every fold and not on all the rows. Then the next best is taken."""
        merits = np.nan_to_num(scoring.sign * self.scores_.ravel(), nan=-np.inf)
        while True:
            best = int(np.argmax(reaches(merits, merits.max())))
            place = np.unravel_index(best, self.scores_.shape)
            self.best_params_ = {name: values[i] for (name, values), i in zip(self.grid_.items(), place)}
            self.best_score_ = float(self.scores_[place])
            try:
                self.best_estimator_ = at_point(self.model, self.best_params_, self.standardizer_)
                self.best_estimator_.fit(X, y, **extra)
                return
            except InfeasibleError:
                merits[best], self.scores_[place] = -np.inf, np.nan
                if merits.max() == -np.inf:
                    raise

    def predict(self, X: Any) -> Labels:
        """The best model's label, or number, for each row."""
        rows = self._checked(X)
        return self.best_estimator_.predict(rows)

    @if_the_model_has_it
    def decision_function(self, X: Any) -> Matrix:
        """The best model's scores for each row, if it gives scores."""
        rows = self._checked(X)
        return self.best_estimator_.decision_function(rows)

    @if_the_model_has_it
    def predict_proba(self, X: Any) -> Matrix:
        """The best model's probabilities for each row, if it gives probabilities."""
        rows = self._checked(X)
        return self.best_estimator_.predict_proba(rows)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The best model's `scoring` on these rows. "rmse" and "mae" are negated, so higher is better."""
        rows, scoring = self._checked(X), resolve_scoring(self.scoring, self.model)
        weights = None if sample_weight is None else inputs.as_weights(sample_weight, rows.shape[0])
        return scoring.sign * scoring.of_model(
            self.best_estimator_, rows, checked_targets(self.model, y, rows.shape[0]), weights
        )

    @property
    def task(self) -> str:  # type: ignore[override]
        """A search always takes a target, also for a detector."""
        return "regression" if task_of(self.model) == "regression" else "classification"

    @property
    def scales(self) -> bool:
        """Whether X is filled and scaled."""
        return self.standardize and not is_precomputed(self.model)

    @property
    def refit_time_(self) -> float:
        """The seconds that the final fit took. It is not saved, so that equal models give equal files."""
        return self._refit_time_

    @property
    def cv_results_(self) -> dict[str, Any]:
        """Every point's "params", "mean_test_score" and "std_test_score", in the grid's order."""
        return {
            "params": [dict(zip(self.grid_, values)) for values in product(*self.grid_.values())],
            "mean_test_score": self.scores_.ravel(),
            "std_test_score": self.fold_scores_.std(axis=-1).ravel(),
        }

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = self.scales
        return tags

    def _summary(self) -> dict[str, Any]:
        measure = resolve_scoring(self.scoring, self.model).measure
        n_folds, scored = self.fold_scores_.shape[-1], np.count_nonzero(~np.isnan(self.scores_))
        return {
            "Best point": self.best_params_ or None,
            f"Its mean {getattr(measure, '__name__', measure)} (optimistic)": self.best_score_
            if scored
            else None,
            "Folds": ("leave-one-out" if self.cv == "loo" else n_folds) if scored else None,
            "Points scored on every fold": f"{scored:,} of {self.scores_.size:,}",
            "Features scaled": "yes" if self.scales else "no",
        } | getattr(self.best_estimator_, "_summary", dict)()

    def _checked(self, X: Any) -> Any:
        self._check_fitted()
        is_kept = hasattr(X, "iloc") and not is_precomputed(self.model)
        return self._scaled(X if is_kept else inputs.features_like_training(self, X, True))

    def _scaled(self, X: Any) -> Any:
        if hasattr(self, "kernel_columns_"):
            return inputs.as_features(X)[:, self.kernel_columns_]
        return X if self.standardizer_ is None else self.standardizer_.transform(X)
