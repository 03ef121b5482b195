"""A check that users run on a model of their own. It finds the usual mistakes, on small generated data."""

import tempfile
import warnings
from collections.abc import Callable
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from twinsphere.arrays import Labels, Matrix
from twinsphere.errors import ConvergenceWarning, require
from twinsphere.evaluation.rows import learns_from
from twinsphere.evaluation.search import GridSearch
from twinsphere.evaluation.search.fold import at_point
from twinsphere.evaluation.search.scoring import resolve_scoring
from twinsphere.models.base.estimator import clone, defaults_of
from twinsphere.models.base.model import KernelModel
from twinsphere.storage import load, save


def check_model(model: KernelModel) -> list[str]:
    """Try a model as the library will use it, and return what was found to hold.

    It cannot know which problem you meant to state. To test that, solve your primal with another tool too.

    Raises:
        ValueError: If a check fails. The message names every such check, and what happened.
    """
    if not isinstance(model, KernelModel):
        raise ValueError(f"model must be an instance of your class, such as MyTwin(), not {model!r}")
    passed, failed = [], []
    for check in CHECKS:
        with warnings.catch_warnings():
            warnings.simplefilter("error", ConvergenceWarning)
            try:
                check(model)
                passed.append(str(check.__doc__))
            except Exception as error:
                kind = "" if type(error) is ValueError else f"{type(error).__name__}: "
                failed.append(f"- {check.__doc__} It fails: {kind}{error}")
    if failed:
        raise ValueError(
            "\n".join([f"{type(model).__name__} fails {len(failed)} of {len(CHECKS)} checks:", *failed])
        )
    return passed


def _easy_rows(model: KernelModel, n_classes: int = 3) -> tuple[Matrix, Labels]:
    """Round classes that lie well apart, or a smooth target."""
    rng, n_classes = np.random.default_rng(0), 2 if model.detects_novelty else n_classes
    y = np.arange(24 * n_classes) % n_classes
    X = rng.normal(size=(len(y), 3)) / 3 + 2 * np.eye(3)[y]
    if model.task == "regression":
        return X, X[:, 0] - X[:, 1]
    return X, 2 * y - 1 if model.detects_novelty else np.array(["b", "a", "c"])[y]


def _fit(model: Any, X: Matrix, y: Labels) -> Any:
    rows = learns_from(model, y, np.arange(len(y)))
    return clone(model).fit(X[rows], y[rows])


def _has_parameters(model: KernelModel) -> None:
    """Its annotated attributes are parameters."""
    for name, kind in vars(type(model)).get("__annotations__", {}).items():
        is_parameter = name in vars(type(model)).get("__dataclass_fields__", ()) or name in defaults_of(
            type(model)
        )
        require(
            is_parameter or name == "_" or "ClassVar" in str(kind),
            f"{name} is not one. Is @dataclass missing?",
        )


def _learns(model: KernelModel) -> None:
    """It learns an easy problem, with the full kernel and with landmarks."""
    for n_classes, n_landmarks in product((2, 3), (None, 36)):
        X, y = _easy_rows(model, n_classes)
        score = _fit(clone(model).set_params(n_landmarks=n_landmarks), X, y).score(X, y)
        require(score > 0.8, f"it scores {score:.2f} on its training rows. Is a sign or the rule reversed?")


def _gives_finite_values(model: KernelModel) -> None:
    """Its functions are finite, and as many as `function_classes` says."""
    X, y = _easy_rows(model)
    fitted = _fit(model, X, y)
    values, said = fitted.function_values(X + 0.5), fitted.function_classes(len(np.unique(y)))
    require(np.isfinite(values).all(), "some values are NaN or infinite")
    require(values.shape[1] == len(said), f"it has {values.shape[1]} functions, not {len(said)}")


def _repeats(model: KernelModel) -> None:
    """Fitting again gives the same model, and a row's prediction does not depend on the other rows."""
    X, y = _easy_rows(model)
    first, again = _fit(model, X, y), _fit(model, X, y)
    require(np.allclose(first.function_values(X), again.function_values(X)), "seed it with self.random_state")
    rule = first.decision_function if hasattr(first, "decision_function") else first.predict
    require(np.allclose(rule(X)[:3], rule(X[:3])), "the rule must treat each column of values by itself")


def _is_searched_correctly(model: KernelModel) -> None:
    """A search scores it as separate fits do."""
    X, y = _easy_rows(model)
    X = X + np.random.default_rng(1).normal(size=X.shape)  # with errors, so that the scores differ
    train, test = np.split(np.arange(len(y)), 2)
    grid = {name: values[:2] for name, values in model.default_grid(X, y).items()}
    search = GridSearch(model, grid, [(train, test)], standardize=False, progress=False).fit(X, y)
    for params, score in zip(search.cv_results_["params"], search.scores_.ravel()):
        if not np.isnan(score):
            alone = _fit(at_point(model, params, None), X[train], y[train])
            expected = resolve_scoring(None, model).of_model(alone, X[test], y[test])
            require(np.isclose(score, expected), f"{params} scores {score:.4f}, but {expected:.4f} alone")


def _is_saved(model: KernelModel) -> None:
    """It can be saved, and predicts the same when it is loaded."""
    X, y = _easy_rows(model)
    with tempfile.TemporaryDirectory() as folder:
        save(fitted := _fit(model, X, y), Path(folder, "model"))
        loaded = load(Path(folder, "model"))
    require((loaded.predict(X + 0.5) == fitted.predict(X + 0.5)).all(), "the predictions differ")


CHECKS: list[Callable[[KernelModel], None]] = [
    _has_parameters,
    _learns,
    _gives_finite_values,
    _repeats,
    _is_searched_correctly,
    _is_saved,
]
