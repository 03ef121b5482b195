"""From scores to probabilities: Platt scaling, and its extension to many classes (chapter 28)."""

from dataclasses import MISSING, dataclass, replace
from typing import Any, Self

import numpy as np

from twinsphere.arrays import Indices, Labels, Matrix, Vector
from twinsphere.evaluation.folds import resolve_folds
from twinsphere.evaluation.metrics import accuracy
from twinsphere.evaluation.rows import as_table, counted, fit_arguments, take_block
from twinsphere.models.base import inputs
from twinsphere.models.base.estimator import Estimator, clone, is_estimator, is_precomputed, task_of
from twinsphere.models.base.parameters import SEED, Allowed, check_parameters, parameter

GIVES_SCORES = Allowed(
    lambda model: (
        is_estimator(model) and task_of(model) == "classification" and hasattr(model, "decision_function")
    ),
    "a classifier that gives scores, such as SVC() or GridSearch(TWSVM())",
)


@dataclass
class Calibrated(Estimator):
    """A classifier whose scores are turned into probabilities.

        P(class c | x) ∝ exp(a·s_c(x) + b_c)

    With two classes the scores are 0 and s, and this is Platt's sigmoid 1/(1 + exp(−a·s − b)). The slope a
    and the offsets b are fitted by maximum likelihood, to scores from folds that did not see their rows. The
    model itself is then fitted on all the rows. `predict` gives the most probable class, which near a
    boundary can differ from the model's own label.

    The probabilities follow the frequencies of the classes in the training rows, even if the model has
    `class_weight="balanced"`.

    Args:
        model: A classifier with `decision_function`. A `GridSearch` is run again inside each fold.
        cv: A number of stratified folds, a scikit-learn splitter, or a list of (train, test) pairs.
        random_state: The seed of the folds.

    Attributes:
        estimator_: The model, fitted on all the rows.
        classes_: The labels, in the order of the columns of `predict_proba`.
        slope_: a.
        offsets_: b for each class. The first is 0.
    """

    model: Any = parameter(MISSING, GIVES_SCORES)
    cv: Any = 5
    random_state: int | None = parameter(0, SEED)

    def fit(self, X: Any, y: Any, *, groups: Any = None, sample_weight: Any = None) -> Self:
        """Fit the model and its probabilities. `groups` and `sample_weight` are as in `GridSearch.fit`."""
        check_parameters(self)
        table, precomputed = as_table(X, self.model), is_precomputed(self.model)
        labels, codes = inputs.encode_labels(y, table.shape[0])
        y = labels[codes]
        weights = None if sample_weight is None else inputs.as_weights(sample_weight, len(y))
        folds = resolve_folds(self.cv, y, self.random_state, groups) if len(labels) > 1 else []

        def block(rows: Indices, train: Indices) -> Any:
            return take_block(table, rows, train if precomputed else None)

        def fitted_on(rows: Indices) -> Any:
            # A precomputed kernel must keep a column for each row, even for one of weight zero.
            rows = rows if precomputed else counted(rows, weights)
            extra = fit_arguments(self.model, rows, weights, groups)
            return clone(self.model).fit(block(rows, rows), y[rows], **extra)

        fitted, scores = replace(self), []
        fitted.estimator_ = fitted_on(np.arange(len(y)))
        fitted.classes_ = classes = fitted.estimator_.classes_
        for train, test in folds:
            if len(missing := classes[~np.isin(classes, y[counted(train, weights)])]):
                raise ValueError(
                    f"a fold has no training row of the class {missing.tolist()[0]!r}. "
                    "Probabilities need each class in at least two folds"
                )
            scores.append(_by_class(fitted_on(train).decision_function(block(test, train))))
        tested = np.concatenate([test for _, test in folds])
        is_own = y[tested, None] == classes
        fitted.slope_, fitted.offsets_ = fit_softmax(
            np.vstack(scores), is_own * (1.0 if weights is None else weights[tested, None])
        )
        inputs.remember_columns(fitted, X, table)
        return self._adopt(fitted)

    def predict_proba(self, X: Any) -> Matrix:
        """The probability of each class (columns) for each row."""
        return np.exp(log_softmax(self._logits(X)))

    def decision_function(self, X: Any) -> Matrix:
        """The logarithms of the probabilities; with two classes, the log-odds of `classes_[1]`."""
        logits = self._logits(X)
        return logits[:, 1] - logits[:, 0] if len(self.classes_) == 2 else log_softmax(logits)

    def predict(self, X: Any) -> Labels:
        """The most probable class of each row."""
        best = self._logits(X).argmax(axis=1)
        return self.classes_[best]

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The fraction of rows that are predicted correctly."""
        return accuracy(y, self.predict(X), sample_weight)

    def default_grid(self, X: Any, y: Any = None) -> dict[str, list[Any]]:
        """The inner model's default grid."""
        inner = self.model.default_grid(X, y) if hasattr(self.model, "default_grid") else {}
        return {f"model__{name}": values for name, values in inner.items()}

    def _logits(self, X: Any) -> Matrix:
        self._check_fitted()
        return self.slope_ * _by_class(self.estimator_.decision_function(X)) + self.offsets_

    def _summary(self) -> dict[str, Any]:
        own = {"Slope": self.slope_, "Offsets": self.offsets_.tolist()}
        return own | getattr(self.estimator_, "_summary", dict)()


def _by_class(scores: Matrix) -> Matrix:
    return np.column_stack([np.zeros(len(scores)), scores]) if scores.ndim == 1 else scores


def log_softmax(logits: Matrix) -> Matrix:
    """The logarithms of exp(logits), with each row scaled to sum to 1."""
    shifted = logits - logits.max(axis=1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))


def fit_softmax(scores: Matrix, counts: Matrix) -> tuple[float, Vector]:
    """The slope and offsets of greatest likelihood, by Newton's method.

    `counts` has each row's weight in the column of its class. Platt's targets keep the slope finite when the
    scores separate the classes: a row of a class of m rows has (m + 1)/(m + 2), and the others the rest.
    """
    n_classes, weights = scores.shape[1], counts.sum(axis=1)
    rest = counts @ (1 / (counts.sum(axis=0) + 2))
    targets = np.where(counts > 0, (weights - rest)[:, None], rest[:, None] / (n_classes - 1))
    scores = scores - scores.mean(axis=1, keepdims=True)
    scores = scores / (unit := float(np.abs(scores).mean()) or 1.0)

    def loss(point: Vector) -> float:
        return -float(np.vdot(targets, log_softmax(point[0] * scores + point[1:])))

    point = np.zeros(1 + n_classes)
    for _ in range(100):
        p = np.exp(log_softmax(point[0] * scores + point[1:]))
        expected, centred = weights[:, None] * p, scores - (p * scores).sum(axis=1, keepdims=True)
        gradient = np.append(np.vdot(expected - targets, scores), (expected - targets).sum(axis=0))
        hessian = np.empty((1 + n_classes,) * 2)
        hessian[0] = hessian[:, 0] = np.append(
            np.vdot(expected, centred**2), (expected * centred).sum(axis=0)
        )
        hessian[1:, 1:] = np.diag(expected.sum(axis=0)) - expected.T @ p
        # Adding one number to every offset changes nothing, so the Hessian is singular.
        step, before = -np.linalg.lstsq(hessian, gradient, rcond=1e-12)[0], loss(point)
        while loss(point + step) > before:
            step /= 2
        point += step
        if np.abs(step).max() < 1e-10:
            break
    return float(point[0] / unit), point[1:] - point[1]
