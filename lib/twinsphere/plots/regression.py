"""How well a regressor fits."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from twinsphere.arrays import Vector
from twinsphere.evaluation.search import GridSearch
from twinsphere.models.base import inputs
from twinsphere.models.base.estimator import is_estimator, task_of
from twinsphere.models.regression.base import r_squared
from twinsphere.plots.parts import legend_below
from twinsphere.plots.regions import framing
from twinsphere.plots.style import COLOURS, GREY, INK, axes_or_new, plain
from twinsphere.plots.surfaces import band_of
from twinsphere.sparse import as_rows, dense

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def regression_fit(
    model: Any,
    X: Any,
    y: Any,
    ax: Axes | None = None,
    *,
    support_vectors: bool = False,
    legend: bool = True,
) -> Axes:
    """With one feature, draw the fitted curve over the rows. With more, draw predicted against true values.

    The curve of a model with an `epsilon` has its tube, and that of a model with two functions its bounds.

    Args:
        model: A fitted regressor, or a `GridSearch` of one. It may be scikit-learn's.
        X: The rows to draw. Rows that the model was not fitted on show how well it generalises.
        y: Their targets.
        ax: Axes to draw on. By default a new figure.
        support_vectors: Draw a ring around each. X must then be the rows that the model was fitted on.
        legend: Put a legend under the axes.

    Returns:
        The axes. What is drawn has the gid "rows", "fit", "tube", "bounds", "diagonal" or "support vectors".
    """
    if not is_estimator(model) or task_of(model) != "regression":
        raise ValueError(f"model must be a fitted regressor, such as SVR().fit(X, y), not {model!r}")
    predicted, rows = np.ravel(model.predict(X)), inputs.as_features(X, allow_missing=True)
    true, target = inputs.as_targets(y, len(predicted)), plain(getattr(y, "name", None) or "y")
    ringed = _support(model, X) if support_vectors else None

    has_curve = rows.shape[1] == 1
    rows = dense(rows) if has_curve else rows
    points = np.column_stack([rows[:, 0], true] if has_curve else [true, predicted])
    ax, size = axes_or_new(ax, None if has_curve else (4.6, 4.6)), float(np.clip(2400 / len(true), 6, 16))
    label = f"rows (R² = {r_squared(true, predicted):.3f})"
    handles: list[Any] = [
        ax.scatter(points[:, 0], points[:, 1], size, color=GREY, lw=0, label=label, gid="rows", zorder=2)
    ]
    if has_curve:
        handles += _draw_curve(ax, model, X, np.linspace(np.nanmin(rows), np.nanmax(rows), 400))
        ax.set(xlabel=plain((inputs.column_names(X) or ["x"])[0]), ylabel=target)
    else:
        ends = [points.min(), points.max()]
        handles += ax.plot(ends, ends, color=COLOURS[0], label="exact prediction", gid="diagonal")
        ax.set(xlabel=f"true {target}", ylabel=f"predicted {target}", aspect="equal")
    if ringed is not None:
        ring: dict[str, Any] = {"facecolors": "none", "edgecolors": INK, "linewidths": 0.7, "s": 3.2 * size}
        handles.append(ax.scatter(*points[ringed].T, label="support vector", gid="support vectors", **ring))
    if legend:
        legend_below(ax, handles)
    return ax


def _inner(model: Any, X: Any) -> tuple[Any, Any]:
    """The regressor itself, and the rows as it sees them."""
    if not isinstance(model, GridSearch):
        return model, X
    return model.best_estimator_, X if model.standardizer_ is None else model.standardizer_.transform(X)


def _support(model: Any, X: Any) -> Any:
    inner, seen = _inner(model, X)
    if not hasattr(inner, "support_vectors_"):
        raise ValueError(f"this {type(inner).__name__} has no support vectors to draw")
    rows, support = as_rows(seen), inner.support_
    if (support >= rows.shape[0]).any() or not np.allclose(
        dense(rows[support]), dense(inner.support_vectors_)
    ):
        raise ValueError("support vectors can be ringed only among the rows that the model was fitted on")
    return support


def _draw_curve(ax: Axes, model: Any, X: Any, across: Vector) -> list[Any]:
    points = framing(model, X)(across[:, None])
    curve, (inner, seen) = np.ravel(model.predict(points)), _inner(model, points)
    handles: list[Any] = ax.plot(across, curve, color=COLOURS[0], label="prediction", gid="fit", zorder=3)
    if band := band_of(inner, seen, curve):
        name, edges = band
        handles.append(
            ax.fill_between(across, *edges, color=COLOURS[0], alpha=0.18, lw=0, label=name, gid=name)
        )
    return handles
