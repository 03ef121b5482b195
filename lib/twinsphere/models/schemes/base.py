"""The bases of the schemes: copies of a two-class model, and a graph of them (chapters 4 and 11)."""

from collections.abc import Callable, Sequence
from dataclasses import MISSING, dataclass
from typing import Any

import numpy as np

from twinsphere.arrays import Indices, Labels, Matrix, Vector
from twinsphere.models.base import inputs
from twinsphere.models.base.model import KernelModel, Model, overridden
from twinsphere.models.base.parameters import Allowed, check_parameters, parameter
from twinsphere.models.base.rules import Scorer, classes_of_sides, pair_scores
from twinsphere.models.base.training import KernelSettings
from twinsphere.primal import Function, Rows
from twinsphere.sparse import dense
from twinsphere.threads import one_thread


def is_classifier(model: Any) -> bool:
    """A scheme combines problems and rules. It would ignore a model's own `fit` or `predict`."""
    is_ours = isinstance(model, Scorer) and isinstance(model, KernelModel)
    return is_ours and not model.detects_novelty and not overridden(model)


CLASSIFIER = Allowed(
    is_classifier,
    "a classifier such as SVC() or TWSVM(), or your own if it overrides neither fit nor predict",
)


@dataclass
class Scheme(Model):
    """Several copies of a two-class model. They share one kernel, so "scale" is resolved once for all."""

    model: Any = parameter(MISSING, CLASSIFIER)

    @property
    def binary(self) -> Any:
        """The two-class model."""
        return self.model

    def fit_pair(self, negative: Rows, positive: Rows) -> list[Function]:
        return self.binary.fit_functions([negative, positive])

    def fit_sides(self, sides: Sequence[tuple[Rows, ...]]) -> list[Function]:
        """The functions of a two-class model for each (negative, positive), one model after another."""
        return [f for functions in self.each(self.fit_pair, sides) for f in functions]

    def pair_score(self, values: Matrix, scales: Matrix) -> Matrix:
        return self.binary.pair_score(values, scales)

    def pair_classes(self) -> list[int | None]:
        return self.binary.function_classes(2)

    def kernel_settings(self) -> KernelSettings:
        return self.binary.kernel_settings()

    @property
    def has_spheres(self) -> bool:  # type: ignore[override]
        return self.binary.has_spheres

    @property
    def has_margins(self) -> bool:  # type: ignore[override]
        return self.binary.has_margins

    def default_grid(self, X: Any, y: Any = None) -> dict[str, list[Any]]:
        """The inner model's default grid."""
        check_parameters(self)
        return {f"model__{name}": values for name, values in self.binary.default_grid(X, y).items()}


@dataclass
class Routed(Scheme):
    """A graph of two-class models, through which a row travels from node 0 to a class (eq. 11.1).

    Attributes:
        children_: For each node, where a row goes if its score is not positive, and if it is. A later
            node is given by its number, and the class at position c by −1 − c.
    """

    def node_classes(self, n_classes: int) -> list[Any]:
        """For each node, the class on each of its two sides, or None where there are several."""
        raise NotImplementedError

    def function_classes(self, n_classes: int) -> list[int | None]:
        return classes_of_sides(self.pair_classes(), self.node_classes(n_classes))

    def check_children(self, n_classes: int, n_nodes: int) -> None:
        """Raise a ValueError unless every step leads onwards, so that every row arrives at a class."""
        children = np.asarray(self.children_)
        fits = children.shape == (n_nodes, 2) and children.dtype.kind == "i"
        onwards = fits and ((children < 0) | (children > np.arange(n_nodes)[:, None])).all()
        if not (onwards and np.unique(children).tolist() == [*range(-n_classes, 0), *range(1, n_nodes)]):
            raise ValueError("children_ must lead from node 0 onwards to every node and class")

    def decide(self, values: Matrix, scales: Matrix) -> Indices:
        scores = pair_scores(self.binary, values, scales, len(self.children_))
        return self._route(scores.shape[1], lambda node, rows: scores[node, rows])

    def predict(self, X: Any) -> Labels:
        """The label of each row. A node's functions are evaluated only at the rows that reach it."""
        features = inputs.features_like_training(self, X)
        width = len(self.intercept_) // len(self.children_)

        def score(node: int, rows: Indices) -> Vector:
            own = slice(node * width, (node + 1) * width)
            basis, weights = self.basis_, dense(self.weights_[:, own])
            if basis is not None:
                used = weights.any(axis=1)
                basis, weights = basis[used], weights[used]
            values = self._evaluate(features[rows], basis, weights, self.intercept_[own])
            return self.pair_score(values, self.scales_[own, None])

        with one_thread():
            return self.classes_[self._route(features.shape[0], score)]

    def _route(self, n_rows: int, score: Callable[[int, Indices], Vector]) -> Indices:
        place = np.zeros(n_rows, dtype=np.intp)
        for node, (left, right) in enumerate(self.children_):
            if len(rows := np.flatnonzero(place == node)):
                place[rows] = np.where(score(node, rows) > 0, right, left)
        return -1 - place
