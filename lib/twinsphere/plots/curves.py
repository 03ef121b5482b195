"""ROC and precision-recall curves. To compare models, draw each on the same axes."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from twinsphere.evaluation import curves
from twinsphere.evaluation.positive_class import positive_positions
from twinsphere.plots.style import GREY, axes_or_new, plain

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Curve = tuple[Any, Any, str]
"""The x and y of a curve's points, and its area in words."""


def roc(y_true: Any, y_score: Any, ax: Axes | None = None, *, name: str = "", **options: Any) -> Axes:
    """Draw the ROC curve, with its area in the legend. More than two classes get a curve each.

    Args:
        y_true: The true labels.
        y_score: What `decision_function` or `predict_proba` gives.
        ax: Axes to draw on. By default a new figure.
        name: The model's name, for the legend.
        options: `sample_weight`, `positive` and `labels`, as in `roc_auc`.

    Returns:
        The axes. Each curve has the gid "curve", and the dotted line of random scores "chance".
    """

    def curve(**own: Any) -> Curve:
        false, true, _ = curves.roc_curve(y_true, y_score, **own)
        return false, true, f"AUC = {curves.roc_auc(y_true, y_score, **own):.3f}"

    ax, found = _draw(ax, name, curve, _positive_classes(y_true, y_score, **options), options)
    _finish(ax, "False positive rate", "True positive rate", found, chance=(0, 1), corner="lower right")
    return ax


def precision_recall(
    y_true: Any, y_score: Any, ax: Axes | None = None, *, name: str = "", **options: Any
) -> Axes:
    """Draw the precision-recall curve, with the average precision (AP) in the legend. It is used as `roc` is.

    The dotted line is the fraction of the rows that are positive, which is the precision of random scores.
    """

    def curve(**own: Any) -> Curve:
        precision, recall, _ = curves.precision_recall_curve(y_true, y_score, **own)
        return recall, precision, f"AP = {curves.average_precision(y_true, y_score, **own):.3f}"

    ax, found = _draw(ax, name, curve, _positive_classes(y_true, y_score, **options), options, "steps-post")
    _finish(ax, "Recall", "Precision", found, chance=(found[0][1],) * 2 if len(found) == 1 else None)
    return ax


def _positive_classes(
    y_true: Any, y_score: Any, sample_weight: Any = None, positive: Any = None, labels: Any = None
) -> Iterator[tuple[Any, float]]:
    """The label of each class that gets a curve, and its share of the rows."""
    classes, codes, _, weights = curves.checked_scores(y_true, y_score, sample_weight, labels)
    for c in positive_positions(classes, codes, positive):
        yield classes.tolist()[c], weights[codes == c].sum() / weights.sum()


def _draw(
    ax: Axes | None,
    name: str,
    curve: Callable[..., Curve],
    classes: Iterator[Any],
    options: Any,
    style: str = "default",
) -> tuple[Axes, list[Any]]:
    """Draw the curve of each class, named for the legend. Returns the axes and the classes."""
    found = list(classes)
    ax = axes_or_new(ax, size=(5.0, 4.4))
    for label, _ in found:
        x, y, area = curve(**options | {"positive": label})
        words = ", ".join(filter(None, [str(name), str(label) if len(found) > 1 else ""]))
        ax.plot(x, y, drawstyle=style, label=plain(f"{words} ({area})" if words else area), gid="curve")
    return ax, found


def _finish(ax: Axes, x: str, y: str, found: list[Any], chance: Any, corner: Any = "best") -> None:
    if chance and not any(line.get_gid() == "chance" for line in ax.lines):
        ax.plot((0, 1), chance, ":", color=GREY, linewidth=1, zorder=1, gid="chance")
    which = f"positive class: {found[0][0]}" if len(found) == 1 else "each class against the rest"
    ax.set(xlabel=plain(f"{x} ({which})"), ylabel=y, xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
    ax.legend(loc=corner)
