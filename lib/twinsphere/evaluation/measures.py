"""Every measure by its name, for the search, the comparison and the command line."""

from typing import Any

import numpy as np

from twinsphere.arrays import Labels, Matrix, Vector
from twinsphere.evaluation.curves import SCORE_MEASURES, of_scores
from twinsphere.evaluation.metrics import MEASURES, REGRESSION_MEASURES, count_confusions
from twinsphere.evaluation.positive_class import CLASS_MEASURES, of_positive_class

TITLES = {
    "accuracy": "Accuracy",
    "precision": "Macro precision",
    "recall": "Macro recall",
    "f1": "Macro F1",
    "g_mean": "G-mean",
    "balanced_accuracy": "Balanced accuracy",
    "mcc": "MCC",
    "sensitivity": "Sensitivity",
    "specificity": "Specificity",
    "minority_f1": "Minority-class F1",
    "roc_auc": "AUC",
    "average_precision": "Average precision",
    "r2": "R²",
    "rmse": "RMSE",
    "mae": "MAE",
    "search_seconds": "Tuning time",
    "fit_seconds": "Training time",
    "predict_seconds": "Prediction time",
}
LOWER_IS_BETTER = ("rmse", "mae")
TIMES = ("search_seconds", "fit_seconds", "predict_seconds")
NEED_A_POSITIVE_CLASS = ("sensitivity", "specificity", "average_precision")


def measures_of(task: str) -> list[str]:
    """The names of the measures that suit a task, with the usual one first."""
    return [*REGRESSION_MEASURES] if task == "regression" else [*MEASURES, *CLASS_MEASURES, *SCORE_MEASURES]


def by_name(measure: Any) -> Any:
    """The name of one of this library's functions, such as `ts.mcc`. Anything else stays as it is."""
    name = getattr(measure, "__name__", None)
    return name if name in TITLES and measure.__module__.startswith("twinsphere.") else measure


def title_of(measure: Any) -> str:
    """What a table calls a measure: a name, a function or one of scikit-learn's scorers."""
    if isinstance(measure, str):
        return TITLES.get(measure, measure)
    function = getattr(measure, "_score_func", getattr(measure, "func", measure))
    name = getattr(function, "__name__", "<")
    return "Score" if name.startswith("<") else "Negated " * (getattr(measure, "_sign", 1) < 0) + name


def in_a_sentence(title: str) -> str:
    """A title in small letters, unless it begins with an abbreviation."""
    return title if title.split()[0].strip(",").isupper() else title[0].lower() + title[1:]


def is_loss(measure: Any) -> bool:
    """Whether lower is better. A function says so by the end of its name, as in scikit-learn."""
    name = getattr(getattr(measure, "func", measure), "__name__", "")
    return measure in LOWER_IS_BETTER or name.endswith(("_loss", "_error", "_deviance"))


def kind_of(measure: Any) -> str:
    """How a table shows a measure: see `ScoreTable.kind`."""
    if measure in TIMES or is_loss(measure):
        return "seconds" if measure in TIMES else "error"
    return "ratio" if callable(measure) or measure in ("r2", "mcc", *SCORE_MEASURES) else "share"


def as_columns(scores: Matrix) -> Matrix:
    """A column of scores for each class, where two classes have only one."""
    return np.column_stack([-scores, scores]) if scores.ndim == 1 else scores


def measure_many(
    name: str, y: Labels, results: Any, classes: Labels | None, weights: Any = None, positive: Any = None
) -> Vector:
    """A measure of several models on the same rows.

    Args:
        name: The measure.
        y: The true labels, or targets.
        results: For each model, its numbers; or its labels, as positions in `classes`; or its scores.
        classes: The models' classes. y may have one that they lack, and the other way round.
        weights: How much each row counts.
        positive: The label of the positive class, if it is not the default.
    """
    if classes is None:
        return REGRESSION_MEASURES[name](y, results, weights)
    labels = sorted({*classes.tolist(), *y.tolist(), positive} - {None})
    position = {label: code for code, label in enumerate(labels)}
    true, own = (np.array([position[label] for label in part.tolist()]) for part in (y, classes))
    if name in SCORE_MEASURES:
        columns = np.zeros((len(results), len(y), len(labels)))  # an unknown class ranks all rows equally
        columns[..., own] = np.stack([-results, results], axis=-1) if results.ndim == 2 else results
        return of_scores(name, np.array(labels), true, columns, weights, positive)
    predicted = results if len(own) == len(labels) else own[results]
    if name in CLASS_MEASURES:
        return of_positive_class(name, np.array(labels), true, predicted, weights, positive)
    return MEASURES[name](count_confusions(true, predicted, len(labels), weights))


def score_method(model: Any) -> str | None:
    """The name of the method that gives a classifier's scores, if it has one."""
    return next((name for name in ("decision_function", "predict_proba") if hasattr(model, name)), None)


def scores_of(model: Any, X: Any) -> Matrix:
    """A fitted classifier's scores, or else its probabilities. Two classes give one score."""
    scores = np.asarray(getattr(model, str(score_method(model)))(X), dtype=float)
    if not np.isfinite(scores).all():
        raise ValueError("it gave a score of NaN or infinity")
    return scores[:, 1] - scores[:, 0] if scores.shape[1:] == (2,) else scores
