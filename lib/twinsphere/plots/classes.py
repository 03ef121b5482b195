"""How the classes relate to each other: their separations, their tree, and which are mistaken for which."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from twinsphere.arrays import Matrix
from twinsphere.evaluation.metrics import confusion_matrix
from twinsphere.evaluation.search import GridSearch
from twinsphere.models.base.estimator import Estimator
from twinsphere.models.base.inputs import as_labels
from twinsphere.plots.parts import draw_cells, label_ticks, size_in_points
from twinsphere.plots.style import COLOURS, GREY, MARKERS, axes_or_new

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_CLASSES = 1000


def separation_matrix(
    model: Any,
    ax: Axes | None = None,
    *,
    labels: Sequence[Any] | None = None,
    blocks: Sequence[Sequence[Any]] | None = None,
) -> Axes:
    """Show how well each two classes are separated, in the order of the blocks, with each block outlined.

    Args:
        model: A fitted `HAMBSVM` or `TreeSVM`, a search over one, or a square matrix. A tree's classes are
            in the order of its leaves.
        ax: Axes to draw on. By default a new figure.
        labels: The class of each row of the matrix. By default the model's classes, or 0, 1, ….
        blocks: Lists of labels that hold each class once. By default a `HAMBSVM`'s `blocks_`.

    Returns:
        The axes. Each outline is one of its patches, with the gid "block".
    """
    from matplotlib.patches import Rectangle

    order, groups = None, blocks
    if hasattr(model, "fit"):
        fitted = _fitted(model, "separation_", "HAMBSVM or TreeSVM")
        matrix = fitted.separation_
        names = dict(zip(fitted.classes_.tolist(), fitted.classes_.tolist() if labels is None else labels))
        if hasattr(fitted, "children_"):
            order = _leaves(fitted.children_)
        elif blocks is None and hasattr(fitted, "blocks_") and len(names) == len(matrix):
            groups = [[names[label] for label in block] for block in fitted.blocks_]
        labels = list(names.values()) if labels is None else labels
    else:
        matrix = _square(model)
    k = len(matrix)
    place = {label: i for i, label in enumerate(range(k) if labels is None else labels)}
    if sorted(place.values()) != list(range(k)):
        raise ValueError(f"labels must be {k} different labels, one for each row of the matrix")
    if groups is not None:
        nested = all(np.iterable(block) and not isinstance(block, str) for block in groups)
        order = [place.get(label, -1) for block in groups for label in block] if nested else []
        if sorted(order) != list(range(k)):
            raise ValueError(f"blocks must be lists that hold each of {list(place)} once, not {groups!r}")
    order = list(range(k)) if order is None else order
    shown = np.array(list(place), dtype=object)[order].tolist()

    ax = axes_or_new(ax, size=_room_for(k))
    form = ".2f" if 0.1 <= matrix.max() < 100 else ".2g"
    draw_cells(ax, matrix[np.ix_(order, order)], shown, shown, form, "Separation", cmap="Blues", vmin=0)
    corner = -0.5
    for size in map(len, () if groups is None else groups):
        look: dict[str, Any] = {"fill": False, "edgecolor": COLOURS[1], "linewidth": 2.2, "clip_on": False}
        ax.add_patch(Rectangle((corner, corner), size, size, gid="block", **look))
        corner += size
    ax.set(xlabel="Class", ylabel="Class")
    return ax


def confusion(y_true: Any, y_pred: Any, ax: Axes | None = None, *, labels: Any = None) -> Axes:
    """Show how many rows of each class (down) were predicted as each class (across).

    Args:
        y_true: The true labels.
        y_pred: The predicted labels.
        ax: Axes to draw on. By default a new figure.
        labels: The classes, in the order wanted. By default those that occur, sorted.
    """
    true, predicted = as_labels(y_true, "y_true"), as_labels(y_pred, "y_pred")
    if (count := max(len(np.unique(true)), len(np.unique(predicted)))) > MAX_CLASSES:
        raise ValueError(f"there are {count:,} different labels, and the limit is {MAX_CLASSES:,}")
    counts = confusion_matrix(true, predicted, labels).astype(float)
    names = (np.union1d(true, predicted) if labels is None else as_labels(labels, "labels")).tolist()
    ax = axes_or_new(ax, size=_room_for(len(names)))
    before = len(ax.texts)
    draw_cells(ax, counts, names, names, ".0f", "Rows", cmap="Blues", vmin=0)
    for text in ax.texts[before:]:
        if text.get_text() == "0":  # so that the few errors stand out
            text.set_color("#BBBBBB")
    ax.set(xlabel="Predicted class", ylabel="True class")
    return ax


def tree(model: Any, ax: Axes | None = None) -> Axes:
    """Draw the tree of a `TreeSVM` from left to right, with a dot for each two-class model.

    Args:
        model: A fitted `TreeSVM`, or a search over one.
        ax: Axes to draw on. By default a new figure, with a line of text for each class.

    Returns:
        The axes. Its lines have the gids "branch", "nodes" and "leaves".
    """
    from matplotlib.ticker import MaxNLocator

    fitted = _fitted(model, "children_", "TreeSVM")
    children, leaves = fitted.children_.tolist(), _leaves(fitted.children_)
    # Parents come before their children, so depths are found forwards and heights backwards.
    depth = {0: 0}
    for node, pair in enumerate(children):
        depth |= dict.fromkeys(pair, depth[node] + 1)
    height = {-1 - leaf: float(line) for line, leaf in enumerate(leaves)}
    for node, (first, second) in reversed(list(enumerate(children))):
        height[node] = (height[first] + height[second]) / 2

    ax = axes_or_new(ax, size=(5.2, float(np.clip(0.9 + 0.19 * len(leaves), 2.2, 40))))
    end = max(depth.values()) + 0.25
    for node, (first, second) in enumerate(children):
        across = [depth[first], depth[node], depth[node], depth[second]]
        ax.plot(across, np.repeat([height[first], height[second]], 2), color=GREY, lw=1.2, gid="branch")
    ends = [-1 - leaf for leaf in leaves]
    ax.hlines(range(len(ends)), [depth[leaf] for leaf in ends], end, "#BBBBBB", "dotted", linewidth=0.8)
    for gid, places, i in (("nodes", range(len(children)), 0), ("leaves", ends, 1)):
        spots = [depth[place] for place in places], [height[place] for place in places]
        ax.plot(*spots, linestyle="", marker=MARKERS[i], markersize=5, color=COLOURS[i], gid=gid)
    ax.set(xlim=(-0.25, end), ylim=(len(leaves) - 0.5, -0.5), xlabel="Decisions made", ylabel="Class")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.yaxis.tick_right()
    ax.yaxis.set_label_position("right")
    label_ticks(ax.yaxis, fitted.classes_[leaves].tolist(), size_in_points(ax)[1] / len(leaves))
    ax.tick_params(axis="y", length=0)
    ax.spines[["left", "top", "right"]].set_visible(False)
    return ax


def _fitted(model: Any, attribute: str, such_as: str) -> Any:
    """The model, or the best of a search, if it has what is to be drawn. A user's own model may have it."""
    if isinstance(model, GridSearch):
        model._check_fitted()
        model = model.best_estimator_
    if not (isinstance(model, Estimator) and hasattr(model, attribute)):
        is_unfitted = isinstance(model, Estimator) and not model.__sklearn_is_fitted__()
        given = type(model).__name__ + " that is not fitted yet" * is_unfitted
        raise ValueError(f"model must be a fitted {such_as}, not {given}")
    return model


def _square(values: Any) -> Matrix:
    try:
        matrix = np.array(values, dtype=float)
    except (TypeError, ValueError):
        matrix = np.zeros(0)
    if matrix.ndim != 2 or not 0 < len(matrix) == matrix.shape[1] or not np.isfinite(matrix).all():
        raise ValueError("model must be a fitted HAMBSVM or TreeSVM, or a square matrix of finite numbers")
    return matrix


def _leaves(children: Any, node: int = 0) -> list[int]:
    """The positions in `classes_` of the classes below a node, from its first branch to its last."""
    return [-1 - int(node)] if node < 0 else [c for child in children[node] for c in _leaves(children, child)]


def _room_for(n_classes: int) -> tuple[float, float]:
    side = float(np.clip(2.6 + 0.26 * n_classes, 3.4, 6.0))
    return side + 0.3, side
