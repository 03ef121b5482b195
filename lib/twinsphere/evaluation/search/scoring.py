"""What a search maximises: a measure by name, a user's function, or one of scikit-learn's scorers."""

import inspect
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from twinsphere.arrays import Labels, Vector
from twinsphere.evaluation.curves import SCORE_MEASURES
from twinsphere.evaluation.measures import (
    LOWER_IS_BETTER,
    is_loss,
    measure_many,
    measures_of,
    score_method,
    scores_of,
    title_of,
)
from twinsphere.evaluation.metrics import REGRESSION_MEASURES, mae, rmse
from twinsphere.evaluation.positive_class import minority_label
from twinsphere.models.base.estimator import task_of
from twinsphere.models.base.parameters import CALLABLE, one_of

SCORE_ARGUMENTS = ("y_score", "y_scores", "score", "scores", "pred_decision")
"""A function whose second argument has such a name is given `decision_function`, not labels."""


@dataclass(frozen=True)
class Scoring:
    """A measure, and what it is computed from.

    Attributes:
        measure: Its name, or the user's function.
        needs: "predict" or "decision_function", the method whose results it takes; or "model".
        positive: The label of the positive class, if it is not the default.
    """

    measure: Any
    needs: str = "predict"
    positive: Any = None

    @property
    def sign(self) -> float:
        """+1 if higher is better, and −1 if lower is."""
        return -1.0 if self.measure in LOWER_IS_BETTER else 1.0

    def for_labels(self, y: Labels) -> "Scoring":
        """With the minority class fixed by all the rows. In one test fold another class may be smaller."""
        return replace(self, positive=minority_label(y)) if self.measure == "minority_f1" else self

    def of_model(self, model: Any, X: Any, y: Labels, weights: Vector | None = None) -> float:
        """The score of a fitted model on these rows."""
        if self.measure in tuple(SCORE_MEASURES):
            return float(self.of_results(y, scores_of(model, X)[None], model.classes_, weights)[0])
        if self.needs == "model":
            return float(self._call(weights, model, X, y))
        results, classes = np.asarray(getattr(model, self.needs)(X)), None
        if isinstance(self.measure, str) and self.measure not in REGRESSION_MEASURES:
            classes = np.union1d(results, getattr(model, "classes_", results))
            results = np.searchsorted(classes, results)
        elif self.needs == "decision_function":
            classes = getattr(model, "classes_", None)
        return float(self.of_results(y, results[None], classes, weights)[0])

    def of_results(
        self, y: Labels, results: Any, classes: Labels | None, weights: Vector | None = None
    ) -> Vector:
        """The score of each row of results. Labels are positions in `classes`, if that is given."""
        if callable(self.measure):
            rows = results if classes is None or self.needs != "predict" else classes[results]
            if self.needs == "decision_function" and classes is not None and np.ndim(rows) == 2:
                # scikit-learn's functions take a score that is larger for their `pos_label`.
                named = getattr(_parameters(self.measure).get("pos_label"), "default", None)
                rows = -rows if named == classes.tolist()[0] else rows
            return np.array([self._call(weights, y, row) for row in rows], dtype=float)
        return measure_many(self.measure, y, results, classes, weights, self.positive)

    def _call(self, weights: Vector | None, *arguments: Any) -> Any:
        if weights is None:
            return self.measure(*arguments)
        known = _parameters(self.measure)
        if "sample_weight" not in known and all(p.kind != p.VAR_KEYWORD for p in known.values()):
            raise ValueError("there are sample weights, so a measure's function must take sample_weight=")
        return self.measure(*arguments, sample_weight=weights)


def _parameters(function: Any) -> dict[str, inspect.Parameter]:
    try:
        return dict(inspect.signature(function).parameters)
    except ValueError:  # a built-in function
        return {}


def resolve_scoring(scoring: Any, model: Any) -> Scoring:
    """What the argument `scoring` stands for. It raises a ValueError if that does not suit the model."""
    if isinstance(scoring, Scoring):
        return scoring
    task = task_of(model)
    if scoring is None:
        return Scoring({"regression": "r2", "novelty": "g_mean"}.get(task, "accuracy"))
    if scoring is rmse or scoring is mae:  # any other function is maximised
        scoring = scoring.__name__
    (one_of(*measures_of(task)) | CALLABLE).check("scoring", scoring)
    if scoring in tuple(SCORE_MEASURES):
        if not score_method(model):
            raise ValueError(
                f"scoring needs scores for {scoring}, and {type(model).__name__} gives only labels"
            )
        return Scoring(scoring, "decision_function" if hasattr(model, "decision_function") else "model")
    if isinstance(scoring, str):
        return Scoring(scoring)
    name, needs = title_of(scoring), needs_of(scoring)
    if needs != "model" and is_loss(scoring):
        raise ValueError(f"scoring must be higher for a better model, but {name} is lower: negate it")
    if needs == "predict_proba":
        raise ValueError(f"scoring must take labels or scores, but {name} takes probabilities")
    if needs == "decision_function" and not hasattr(model, needs):
        raise ValueError(f"scoring needs scores for {name}, and {type(model).__name__} gives only labels")
    return Scoring(scoring, needs)


def needs_of(function: Any) -> str:
    """What a function measures, judged by the names of its arguments: a "model", or a method's results."""
    first, second, *_ = *_parameters(function), "", ""
    if second in ("X", "x") or first in ("estimator", "model"):
        return "model"
    if second.startswith(("y_prob", "prob")):
        return "predict_proba"
    return "decision_function" if second in SCORE_ARGUMENTS else "predict"
