"""What a model predicted for the test rows of one cross-validation, and any measure of that."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from twinsphere.arrays import Indices, Labels, Matrix, Vector
from twinsphere.data import Dataset
from twinsphere.evaluation.curves import SCORE_MEASURES, of_scores
from twinsphere.evaluation.measures import TIMES, as_columns
from twinsphere.evaluation.metrics import MEASURES, REGRESSION_MEASURES, count_confusions
from twinsphere.evaluation.positive_class import CLASS_MEASURES, minority_label, positive_positions
from twinsphere.evaluation.search.scoring import Scoring, needs_of
from twinsphere.evaluation.sources import Folds
from twinsphere.evaluation.trial import FoldResult
from twinsphere.evaluation.weighted_data import weights_of
from twinsphere.models.base.estimator import Estimator

BY_ROW = ("rows", "folds", "y_true", "y_pred", "scores", "probabilities", "sample_weight")


class NotGiven(ValueError):
    """A measure needs scores or probabilities, and the model gave none."""


@dataclass(frozen=True, eq=False, repr=False)
class Predictions:
    """The test rows of one repeat, fold after fold. Each array has an entry for each of them.

    Attributes:
        rows: Their numbers in the data set.
        folds: The number of the fold that tested each.
        y_true: Their labels, or targets.
        y_pred: The predictions.
        scores: As `decision_function` gives them, or None. A model that gives only probabilities has those,
            or with two classes their difference. A class that a fold's training rows lacked has zeros.
        probabilities: As `predict_proba` gives them, or None.
        sample_weight: Their weights, or None.
        classes: The data set's labels, sorted. None in regression.
        positive: The label of the positive class, if there are two classes.
        minority: The label of the data set's smallest class.
    """

    rows: Indices
    folds: Indices
    y_true: Labels
    y_pred: Labels
    scores: Matrix | None
    probabilities: Matrix | None
    sample_weight: Vector | None
    classes: Labels | None
    positive: Any = None
    minority: Any = None

    @cached_property
    def by_fold(self) -> list["Predictions"]:
        """The same for each fold alone."""
        arrays = {name: array for name in BY_ROW if (array := getattr(self, name)) is not None}
        masks = (self.folds == fold for fold in np.unique(self.folds))
        return [replace(self, **{name: array[mask] for name, array in arrays.items()}) for mask in masks]

    @property
    def outcome(self) -> Any:
        """The confusion matrix, without weights; or in regression two rows, the targets and predictions."""
        if self.classes is None:
            return np.array([self.y_true, self.y_pred])
        return count_confusions(*self._codes, len(self.classes))

    def values(self, measure: Any, per_fold: bool = False) -> list[float]:
        """The values whose mean is this repeat's score: one for the pooled rows, or one for each fold.

        A measure from scores is always taken per fold, since each fold's model has a scale of its own. Folds
        on which it is undefined are left out. If that is all of them, as in leave-one-out, rows are pooled.
        """
        replay = Replay(self)
        pooled = self.measure(measure, replay)
        if per_fold or replay.gave_scores:
            found = [fold.measure(measure, needs_two_classes=replay.gave_scores) for fold in self.by_fold]
            return [value for value in found if not np.isnan(value)] or [pooled]
        return [pooled]

    def measure(self, measure: Any, replay: "Replay | None" = None, needs_two_classes: bool = False) -> float:
        """A measure of all these rows together, or NaN if it is undefined on them."""
        weights, replay = self.sample_weight, replay or Replay(self)
        if weights is not None and not weights.any():
            return np.nan
        needs_two_classes |= measure in (*CLASS_MEASURES, *SCORE_MEASURES)
        if needs_two_classes and self._counts.any(axis=1).sum() < 2:
            return np.nan
        if callable(measure):
            positions = np.arange(len(self.rows))[:, None]
            return Scoring(measure, needs_of(measure)).of_model(replay, positions, self.y_true, weights)
        if self.classes is None:
            if measure == "r2" and len(self.rows) < 2:
                return np.nan
            return float(REGRESSION_MEASURES[measure](self.y_true, self.y_pred, weights))
        if measure in MEASURES:
            return float(MEASURES[measure](self._counts))
        true = self._codes[0]
        if measure in SCORE_MEASURES:
            columns = as_columns(replay.decision_function(np.arange(len(true))))
            return float(of_scores(measure, self.classes, true, columns, weights, self.positive))
        positive = self.minority if measure == "minority_f1" else self.positive
        chosen = positive_positions(self.classes, true, positive)
        return float(CLASS_MEASURES[measure](self._counts)[chosen].mean()) if chosen[0] in true else np.nan

    @cached_property
    def _codes(self) -> tuple[Indices, Indices]:
        classes = np.asarray(self.classes)
        return classes.searchsorted(self.y_true), classes.searchsorted(self.y_pred)

    @cached_property
    def _counts(self) -> Indices:
        return count_confusions(*self._codes, np.size(np.asarray(self.classes)), self.sample_weight)

    def __repr__(self) -> str:
        return f"<Predictions of {len(self.rows):,} rows in {len(self.by_fold)} folds>"


class Replay(Estimator):
    """Stands for the fitted models before a scorer. Its X holds positions among the kept rows."""

    def __init__(self, kept: Predictions) -> None:
        self.kept, self.classes_, self.gave_scores = kept, kept.classes, False

    @property
    def task(self) -> str:  # type: ignore[override]
        return "regression" if self.classes_ is None else "classification"

    def predict(self, X: Any) -> Labels:
        return self.kept.y_pred[np.ravel(X)]

    def decision_function(self, X: Any) -> Matrix:
        return self._kept("scores")[np.ravel(X)]

    def predict_proba(self, X: Any) -> Matrix:
        return self._kept("probabilities")[np.ravel(X)]

    def _kept(self, name: str) -> Matrix:
        if getattr(self.kept, name) is None:
            raise NotGiven(name)
        self.gave_scores = True
        return getattr(self.kept, name)


def collect(
    results: list[FoldResult], splits: Folds, data: Dataset, has_classes: bool, positive: Any
) -> Predictions:
    """The predictions of all the folds of one repeat."""

    def joined(name: str) -> Any:
        parts = [getattr(result, name) for result in results]
        return None if None in parts else np.concatenate(parts)

    rows, weights = np.concatenate([test for _, test in splits]), weights_of(data)
    classes = np.unique(data.y) if has_classes else None
    return Predictions(
        rows,
        np.repeat(np.arange(len(splits)), [len(test) for _, test in splits]),
        data.y[rows],
        joined("predicted") if classes is None else classes[joined("predicted")],
        joined("scores"),
        joined("probabilities"),
        None if weights is None else weights[rows],
        classes,
        positive,
        minority_label(data.y) if has_classes else None,
    )


def fold_records(results: list[FoldResult], kept: Predictions, measures: list[str]) -> list[dict[str, Any]]:
    """A flat dict for each fold: its measures, its parameters and its costs."""
    unknown = SCORE_MEASURES if kept.scores is None else ()
    return [
        {"fold": result.fold}
        | {name: np.nan if name in unknown else fold.measure(name) for name in measures}
        | {name: getattr(result, name) for name in ("params", *TIMES, "n_support")}
        for result, fold in zip(results, kept.by_fold)
    ]
