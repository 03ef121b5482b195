"""The regions into which a model divides the plane."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from twinsphere.arrays import Indices, Labels, Matrix
from twinsphere.models.base import inputs
from twinsphere.models.base.estimator import Estimator, task_of
from twinsphere.plots.parts import legend_below
from twinsphere.plots.style import COLOURS, GREY, INK, MARKERS, axes_or_new, plain
from twinsphere.plots.surfaces import Surfaces, surfaces_of
from twinsphere.sparse import dense, rows_with_gaps

if TYPE_CHECKING:
    from matplotlib.axes import Axes

CELLS = 150  # along each side
REFINEMENT = 4  # a cell that a boundary crosses is cut this many times finer
TINT = 0.16


def decision_regions(
    model: Any,
    X: Any,
    y: Any = None,
    ax: Axes | None = None,
    *,
    planes: bool | None = None,
    margins: bool | None = None,
    spheres: bool | None = None,
    support_vectors: bool | None = None,
    legend: bool = True,
    limits: Any = None,
    feature_names: Sequence[str] | None = None,
) -> Axes:
    """Colour the input space by the class that a model predicts, and draw the rows on top.

    A switch that is left at None is set to suit the model. Class i has the colour `COLOURS[i]`, except that
    a detector's normal class comes first.

    Args:
        model: A fitted classifier, detector or `GridSearch` on two features. It may be scikit-learn's.
        X: The rows to draw.
        y: Their labels. Without them the rows are grey.
        ax: Axes to draw on. By default a new figure.
        planes: Draw where each of `function_values` is zero, in the colour of the class that it belongs to.
            By default, for a single function, and for up to eight twin planes with the linear kernel.
        margins: Draw where an SVC's functions are ±1. By default, if it has two classes.
        spheres: Draw the surface of each sphere. By default, for every model that decides by spheres.
        support_vectors: Draw a ring around each. By default, if the model is a single function.
        legend: Put a legend under the axes.
        limits: ((left, right), (bottom, top)). By default a little more than the rows need.
        feature_names: The labels of the two axes. By default a data frame's column names, or x₁ and x₂.

    Returns:
        The axes. What is drawn has the gid "regions", "boundary", "plane", "margin", "sphere", "rows" or
        "support vectors".
    """
    rows = _two_features(model, X)
    names = feature_names if feature_names is not None else inputs.column_names(X)
    if names is not None and (isinstance(names, str) or len(names) != 2):
        raise ValueError(f"feature_names must be two names, not {names!r}")
    surfaces = surfaces_of(model)
    on = _switches(
        model, surfaces, planes=planes, margins=margins, spheres=spheres, support_vectors=support_vectors
    )
    labels, codes = (np.zeros(0), None) if y is None else inputs.encode_labels(y, len(rows))
    box = _box_around(rows) if limits is None else _checked_box(limits)
    framed = framing(model, X)
    predicted, regions = _predict_finely(lambda points: model.predict(framed(points)), box)
    known = [1, -1] if surfaces.detects_novelty else np.asarray(getattr(model, "classes_", [])).tolist()
    classes = list(dict.fromkeys([*known, *predicted.tolist(), *labels.tolist()]))

    ax = axes_or_new(ax, size=(5.2, 4.6))
    _draw_regions(ax, np.array([classes.index(label) for label in predicted.tolist()])[regions], box)
    size = float(np.clip(2400 / len(rows), 6, 22))
    row_classes = None if codes is None else np.array([classes.index(c) for c in labels.tolist()])[codes]
    words = {1: "normal", -1: "novel"} if surfaces.detects_novelty else {}
    handles = _draw_rows(ax, rows, row_classes, [words.get(label, label) for label in classes], size)
    if surfaces.values is not None and on & {"planes", "margins", "spheres"}:
        handles += _draw_surfaces(ax, surfaces.values(framed(_lattice(box, CELLS + 1))), surfaces, box, on)
    if "support_vectors" in on:
        ring: dict[str, Any] = {"facecolors": "none", "edgecolors": INK, "linewidths": 0.7, "zorder": 4}
        ring |= {"s": 3.2 * size, "label": "support vector", "gid": "support vectors"}
        handles.append(ax.scatter(*surfaces.support_vectors.T, **ring))
    across, up = ("$x_1$", "$x_2$") if names is None else map(plain, names)
    # Circles stay round and right angles right, unless the features have quite different scales.
    comparable = np.ptp(box, axis=1).max() <= 3 * np.ptp(box, axis=1).min()
    ax.set(xlim=box[0], ylim=box[1], xlabel=across, ylabel=up, aspect="equal" if comparable else "auto")
    ax.yaxis.labelpad = 0  # keeps it off a panel to the left
    if legend:
        legend_below(ax, handles)
    return ax


def _two_features(model: Any, X: Any) -> Matrix:
    if isinstance(model, type) or not hasattr(model, "predict"):
        raise ValueError(f"model must be a fitted model with a predict method, not {model!r}")
    if task_of(model) == "regression":
        raise ValueError(f"{type(model).__name__} predicts numbers, not classes: draw it with regression_fit")
    if isinstance(model, Estimator):
        model._check_fitted()
    rows = inputs.as_features(X, allow_missing=True)
    for name, count in (("X has", rows.shape[1]), ("the model has", getattr(model, "n_features_in_", 2))):
        if count != 2:
            raise ValueError(f"decision_regions needs two features, but {name} {count}: fit on two columns")
    if rows_with_gaps(rows) == rows.shape[0]:
        raise ValueError("every row of X has a missing value, so there is nothing to draw")
    return dense(inputs.features_like_training(model, X, True) if isinstance(model, Estimator) else rows)


def _switches(model: Any, surfaces: Surfaces, **asked: bool | None) -> set[str]:
    """The names of the switches that are on."""
    for name, wanted in asked.items():
        if wanted and name not in surfaces.usual:
            raise ValueError(f"this {type(model).__name__} has no {name.replace('_', ' ')} to draw")
    return {name for name, usual in surfaces.usual.items() if (usual if asked[name] is None else asked[name])}


def framing(model: Any, X: Any) -> Callable[[Matrix], Any]:
    """scikit-learn wants a data frame if it was fitted on one."""
    if hasattr(model, "feature_names_in_") and hasattr(X, "iloc"):
        return lambda points: type(X)(points, columns=X.columns)
    return lambda points: points


def _box_around(rows: Matrix) -> Matrix:
    low, high = np.nanmin(rows, axis=0), np.nanmax(rows, axis=0)
    half = 0.62 * (high - low)
    half[half == 0] = half.max() or max(1.0, 1e-6 * np.abs(high).max())
    if half.max() <= 8 * half.min():  # probably the same units, and a thin strip would be hard to read
        half = np.maximum(half, 0.7 * half.max())
    return (low + high)[:, None] / 2 + np.outer(half, [-1, 1])


def _checked_box(limits: Any) -> Matrix:
    try:
        box = np.array(limits, dtype=float)
    except (TypeError, ValueError):
        box = np.zeros(0)
    if box.shape != (2, 2) or not (np.isfinite(box).all() and (box[:, 0] < box[:, 1]).all()):
        raise ValueError(f"limits must be ((left, right), (bottom, top)), each rising, not {limits!r}")
    return box


def _lattice(box: Matrix, n: int) -> Matrix:
    """n × n points that span the box, row by row from the bottom."""
    return np.stack(np.meshgrid(*np.linspace(box[:, 0], box[:, 1], n).T), axis=-1).reshape(-1, 2)


def _predict_finely(predict: Callable[[Matrix], Any], box: Matrix) -> tuple[Labels, Indices]:
    """The labels that occur, and each pixel's position among them.

    Only a cell whose corners disagree is predicted pixel by pixel.
    """
    corners = np.asarray(predict(_lattice(box, CELLS + 1))).reshape(CELLS + 1, CELLS + 1)
    first = corners[:-1, :-1]
    mixed = (first != corners[1:, :-1]) | (first != corners[:-1, 1:]) | (first != corners[1:, 1:])
    mixed = mixed.repeat(REFINEMENT, axis=0).repeat(REFINEMENT, axis=1)
    centres = box[:, 0] + (np.argwhere(mixed)[:, ::-1] + 0.5) * np.ptp(box, axis=1) / len(mixed)
    finer = np.asarray(predict(centres)) if len(centres) else first[0, :0]
    labels, codes = np.unique(np.concatenate([first.ravel(), finer]), return_inverse=True)
    if len(labels) > 1000:
        raise ValueError("the model predicts numbers, not classes: decision_regions needs a classifier")
    pixels = codes[: first.size].reshape(first.shape).repeat(REFINEMENT, axis=0).repeat(REFINEMENT, axis=1)
    pixels[mixed] = codes[first.size :]
    return labels, pixels


def _colour(position: int) -> str:
    return COLOURS[position % len(COLOURS)]


def _tint(position: int) -> Any:
    from matplotlib.colors import to_rgb

    return 1 - TINT * (1 - np.array(to_rgb(_colour(position))))


def _draw_regions(ax: Axes, pixels: Indices, box: Matrix) -> None:
    from matplotlib.colors import ListedColormap, NoNorm

    tints = ListedColormap([_tint(position) for position in range(pixels.max() + 1)])
    look: dict[str, Any] = {"origin": "lower", "extent": tuple(box.ravel())}
    ax.imshow(pixels, tints, NoNorm(), interpolation="nearest", gid="regions", **look)
    for position in np.unique(pixels)[1:]:
        inside = (pixels == position).astype(float)
        ax.contour(inside, [0.5], colors=GREY, linewidths=0.6, **look).set_gid("boundary")


def _draw_rows(ax: Axes, rows: Matrix, codes: Indices | None, names: list[Any], size: float) -> list[Any]:
    """Draw the rows, and return a legend entry for each class."""
    from matplotlib.patches import Patch

    look: dict[str, Any] = {"s": size, "edgecolors": "white", "linewidths": 0.4, "zorder": 3, "gid": "rows"}
    if codes is None:
        ax.scatter(rows[:, 0], rows[:, 1], color=GREY, **look)
    handles: list[Any] = []
    for position, name in enumerate(map(plain, names)):
        if codes is None or not len(own := rows[codes == position]):
            handles.append(Patch(facecolor=_tint(position), edgecolor=_colour(position), label=name))
        else:
            look |= {"color": _colour(position), "marker": MARKERS[position % len(MARKERS)], "label": name}
            handles.append(ax.scatter(own[:, 0], own[:, 1], **look))
    return handles


def _draw_surfaces(ax: Axes, values: Matrix, surfaces: Surfaces, box: Matrix, on: set[str]) -> list[Any]:
    """Draw the functions' contours, and return a legend entry for each kind that is in view."""
    from matplotlib.lines import Line2D

    across, up = np.linspace(box[:, 0], box[:, 1], CELLS + 1).T
    kinds = {"plane": ([0], "solid", 1.6), "sphere": ([0], "solid", 1.6), "margin": ([-1, 1], "dashed", 1.0)}
    handles = {}
    for kind, (levels, dashes, width) in kinds.items():
        for column, owner in zip(values.T, surfaces.owners) if kind + "s" in on else ():
            if crossed := [level for level in levels if column.min() < level < column.max()]:
                colour = INK if owner is None else _colour(0 if surfaces.detects_novelty else owner)
                look: dict[str, Any] = {"colors": colour, "linestyles": dashes, "linewidths": width}
                ax.contour(across, up, column.reshape(len(up), -1), crossed, **look).set_gid(kind)
                shown = colour if len(surfaces.owners) == 1 else INK
                handles[kind] = Line2D([], [], color=shown, ls=look["linestyles"], lw=width, label=kind)
    return list(handles.values())
