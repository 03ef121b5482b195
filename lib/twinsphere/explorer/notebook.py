"""`explore`, and how a notebook displays it."""

import json
import sys
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from twinsphere.arrays import Matrix
from twinsphere.errors import require
from twinsphere.explorer.catalogue import from_spec, is_model_class, task_for, to_spec
from twinsphere.explorer.definitions import source_of
from twinsphere.explorer.presets import PRESETS, TASK_OF_PRESET, preset_points
from twinsphere.explorer.session import FIRST_MODELS, Session, training_rows
from twinsphere.explorer.state import State
from twinsphere.explorer.still import description, still
from twinsphere.models.base import inputs
from twinsphere.models.base.estimator import is_estimator
from twinsphere.models.base.parameters import check_parameters, converted
from twinsphere.models.planes.twsvm import TWSVM

METADATA_KEY = "twinsphere_explorer"
"""In the metadata of an output: the state as JSON, or None if the browser could not run its models."""


def explore(
    model: Any = None,
    X: Any = None,
    y: Any = None,
    *,
    preset: str | None = None,
    controls: Sequence[str] = (),
    show: Mapping[str, bool] | None = None,
    player: str | None = None,
    step: int = 0,
) -> "Explorer":
    """Add, drag, relabel and delete points, move the parameters, and watch the model follow.

    Make it the last line of a notebook's cell. The model's task decides between classification, novelty
    detection and regression. A stored notebook shows a still picture.

    The presets, of which the first for each task is the default:

    - Classification: "two clouds", "overlap", "crossing lines", "moons", "rings", "rare class",
      "wrong labels", "outliers", "unequal spread", "three classes", "class in the middle", "six classes".
    - Novelty detection: "one cloud", "two islands", "horseshoe", "known anomalies".
    - Regression: "wave", "line with outliers", "growing noise".

    Args:
        model: Any model, your own or scikit-learn's too; or a pair, to see side by side. It is not changed.
        X: Your own points, at most 400: two features, or one for regression.
        y: Their labels, of at most 8 classes, or their targets. For a detector, +1 is normal and −1 an
            anomaly, and None makes all normal. One that takes no labels learns from the normal points only.
        preset: The points to start from, in place of X and y. They lie between −3 and 3.
        controls: The parameters to show unfolded, such as `["C", "sigma"]`. By default, the main ones.
        show: Layers to switch on or off, such as `{"support vectors": True}`. The others are "planes",
            "margins", "spheres", "memberships", "blocks" and "errors". By default they suit the model.
        player: "smo" or "swarm" plays that solver step by step on the dual of the first model. SMO needs an
            equality constraint, as `SVC`, `NuSVC`, `SVDD` and `SVR` have. The swarm suits `TWSVM` and its
            relatives.
        step: The step at which the player opens.

    Returns:
        An `Explorer`, from which later cells can read the points and the models as you have left them.

    Examples:
        ```python
        ts.explore(ts.TWSVM(kernel="linear", C=0.05), preset="crossing lines")
        ts.explore((ts.SVC(), ts.FuzzySVC()), preset="wrong labels", controls=["C"])
        ts.explore(ts.SVC(kernel="linear"), player="smo", step=3)
        ```
    """
    require(X is None or preset is None, "give either X or a preset, not both")
    require(X is not None or y is None, "y was given without X")
    require(not isinstance(controls, str), f"controls must be a list of names, such as [{controls!r}]")
    require(isinstance(show, Mapping | None), "show must be a dict, such as {'support vectors': True}")
    if model is None and X is None and preset is None:
        model, preset = TWSVM(kernel="linear", C=0.05), "crossing lines"
    models = _models(model, X, y, preset)
    task = task_for(models[0])
    if X is None:
        preset = preset or next(iter(PRESETS[task]))
        points: dict[str, Any] = {"points": preset_points(preset), "preset": preset}
        # A detector can take the first of two classes as normal.
        suits = TASK_OF_PRESET[preset] == task or (task, TASK_OF_PRESET[preset]) == (
            "novelty",
            "classification",
        )
        require(suits, f"the preset {preset!r} is for {TASK_OF_PRESET[preset]}, and the model for {task}")
    else:
        points, labels = _points(task, X, y)
        models = [converted(m, "classes", lambda value: _by_position(value, labels)) for m in models]

    own: dict[str, Any] = {}
    specs, code = [to_spec(m, own) for m in models], source_of(own)
    for name in controls:
        names = {key.rpartition("__")[2] for m in models for key in m.get_params()}
        require(name in names, f"there is no parameter {name!r}; choose from {', '.join(sorted(names))}")
    view: dict[str, Any] = {
        "controls": list(controls),
        "show": dict(show or {}),
        "player": player,
        "step": step,
    }
    return Explorer(
        Session(State(task, models=specs, code=code or "", **points, **view), own), code is not None
    )


class Explorer:
    """What `explore` returns. Its attributes follow what you do in the widget.

    The classes are numbered from 0, in the order of their sorted labels.
    """

    def __init__(self, session: Session, runs_in_browser: bool) -> None:
        self._session, self._runs_in_browser = session, runs_in_browser

    @property
    def _state(self) -> State:
        assert self._session.state is not None
        return self._session.state

    @property
    def X(self) -> Matrix:
        """The points."""
        return self._state.arrays()[0]

    @property
    def y(self) -> Any:
        """Their classes or targets."""
        return self._state.arrays()[1]

    @property
    def models(self) -> list[Any]:
        """The models, fitted to the points."""
        models = [from_spec(spec, self._session.own) for spec in self._state.models]
        return [m.fit(self.X[rows := training_rows(m, self._state)], self.y[rows]) for m in models]

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        state, panels = self._state, self._session.panels(self._state)
        data: dict[str, Any] = {"image/png": still(state, panels), "text/plain": description(state, panels)}
        if _has_a_reader():
            from twinsphere.explorer.widget import widget_view

            data |= widget_view(self._session, panels)
        stored = json.dumps(asdict(state), separators=(",", ":")) if self._runs_in_browser else None
        return data, {METADATA_KEY: stored}


def _has_a_reader() -> bool:
    """Whether a person ran the cell. A program that runs notebooks tells the kernel not to ask for input."""
    shell: Any = getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)()
    return hasattr(shell, "kernel") and bool(shell.get_parent().get("content", {}).get("allow_stdin"))


def _models(model: Any, X: Any, y: Any, preset: str | None) -> list[Any]:
    if model is None:
        task = TASK_OF_PRESET.get(preset or "", "classification")
        if X is not None:
            task = "novelty" if y is None else "regression" if np.shape(X)[1:] in ((), (1,)) else task
        return [from_spec({"name": FIRST_MODELS[task], "params": {}}, {})]
    models = list(model) if isinstance(model, list | tuple) else [model]
    require(len(models) in (1, 2), f"give one model or a pair, not {len(models)}")
    for m in models:
        is_model = is_estimator(m) and is_model_class(type(m))
        require(is_model, f"model must be a model such as TWSVM(), or a pair of them, not {m!r}")
        check_parameters(m)
    tasks = list(map(task_for, models))
    require(len(set(tasks)) == 1, f"the two models must have the same task, not {' and '.join(tasks)}")
    return models


def _points(task: str, X: Any, y: Any) -> tuple[dict[str, Any], list[Any]]:
    """The part of a state that holds the user's points, and the labels of its classes."""
    rows = inputs.as_features(np.reshape(X, (-1, 1)) if task == "regression" and np.ndim(X) == 1 else X)
    wanted = "one feature" if task == "regression" else "two features"
    require(rows.shape[1] == 2 - (task == "regression"), f"explore needs {wanted}, but X has {rows.shape[1]}")
    labels: list[Any] = []
    classes = np.zeros(len(rows), dtype=np.intp)
    if task == "regression":
        rows = np.column_stack([rows, inputs.as_targets(y, len(rows))])
    elif task == "classification":
        names, classes = inputs.encode_labels(y, len(rows))
        labels = names.tolist()
    elif y is not None:
        names, codes = inputs.encode_labels(y, len(rows))
        require(set(names.tolist()) <= {-1, 1}, "a detector needs y with +1 for normal and -1 for an anomaly")
        classes = (names[codes] == -1).astype(np.intp)

    low, high = rows.min(axis=0), rows.max(axis=0)
    half = np.where(high > low, 0.65 * (high - low), 1 + np.abs(high))
    if task != "regression" and half.max() <= 8 * half.min():  # probably the same units: keep circles round
        half[:] = half.max()
    box = (low + high)[:, None] / 2 + np.outer(half, [-1, 1])
    points = [[*row, c] for row, c in zip(rows.tolist(), classes.tolist())]
    return {"points": points, "box": box.tolist(), "labels": list(map(str, labels))}, labels


def _by_position(value: Any, labels: list[Any]) -> Any:
    """A parameter that is given by label, such as `class_weight`, with the classes' numbers as its keys."""
    if not (isinstance(value, Mapping) and labels):
        return value
    for label in value:
        require(label in labels, f"a parameter names {label!r}, which is not among the labels {labels}")
    return {labels.index(label): item for label, item in value.items()}
