"""What a fitted model has to show besides its regions: planes, margins, spheres and support vectors."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from twinsphere.arrays import Matrix, Vector
from twinsphere.evaluation.calibration import Calibrated
from twinsphere.evaluation.search import GridSearch
from twinsphere.models.base.model import Model
from twinsphere.sparse import dense

MOST_PLANES = 8


@dataclass
class Surfaces:
    """A model's functions, whose zero contours are its planes or spheres.

    Attributes:
        values: Maps rows to the values of the functions, a column each.
        owners: For each function, the position in `classes_` of its class, or None if it has no one class.
        support_vectors: The support vectors, in the units of the model's input.
        detects_novelty: Whether the labels are +1 for normal and −1 for not.
        usual: For each switch that this model can honour, whether it is on by default.
    """

    values: Callable[[Matrix], Matrix] | None = None
    owners: list[int | None] = field(default_factory=list)
    support_vectors: Any = None
    detects_novelty: bool = False
    usual: dict[str, bool] = field(default_factory=dict)


def surfaces_of(model: Any) -> Surfaces:
    """What can be drawn of this fitted model, ours or scikit-learn's."""
    if isinstance(model, GridSearch):
        return _unscaled(surfaces_of(model.best_estimator_), model.standardizer_)
    if isinstance(model, Calibrated):
        return surfaces_of(model.estimator_)
    found = _of_ours(model) if isinstance(model, Model) else _of_foreign(model)
    found.support_vectors = (
        dense(vectors) if (vectors := getattr(model, "support_vectors_", None)) is not None else None
    )
    if found.support_vectors is None:
        found.usual.pop("support_vectors", None)
    return found


def band_of(model: Any, X: Any, curve: Vector) -> tuple[str, Matrix] | None:
    """The "bounds" or the "tube" around a regressor's predictions `curve` at X, with its edges as rows."""
    values = model.function_values(X) if hasattr(model, "function_values") else curve[:, None]
    if values.shape[1] == 2:
        return "bounds", values.T
    if hasattr(model, "epsilon"):
        return "tube", curve + getattr(model, "epsilon_", model.epsilon) * np.array([[-1], [1]])
    return None


def _of_ours(model: Model) -> Surfaces:
    count = len(model.intercept_)
    usual = {"support_vectors": count == 1}
    if model.has_spheres:
        usual["spheres"] = count <= len(model.classes_)
    else:
        # With a kernel, a twin plane is near zero all over its class, and its contour is unreadable.
        usual["planes"] = count == 1 or (model.kernel_.is_linear and count <= MOST_PLANES)
    if model.has_margins:
        usual["planes"] = usual["margins"] = count == 1
    owners = model.function_classes(len(model.classes_))
    return Surfaces(model.function_values, owners, None, model.detects_novelty, usual)


def _of_foreign(model: Any) -> Surfaces:
    detects_novelty = hasattr(model, "offset_") and not hasattr(model, "classes_")
    found = Surfaces(detects_novelty=detects_novelty, usual={"support_vectors": detects_novelty})
    if len(getattr(model, "classes_", ())) == 2 and hasattr(model, "decision_function"):
        is_svm = hasattr(model, "support_vectors_")
        found.values, found.owners = lambda X: model.decision_function(X)[:, None], [None]
        found.usual = dict.fromkeys(("planes", "margins", "support_vectors"), is_svm)
    return found


def _unscaled(inner: Surfaces, scaler: Any) -> Surfaces:
    """The same surfaces in the units that a search was given."""
    if scaler is not None and (values := inner.values) is not None:
        inner.values = lambda X: values(scaler.transform(X))
    if scaler is not None and inner.support_vectors is not None:
        inner.support_vectors = scaler.unscaled(inner.support_vectors)
    return inner
