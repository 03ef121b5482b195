"""The critical-difference diagram."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from twinsphere.evaluation.statistics import FriedmanResult
from twinsphere.plots.style import COLOURS, GREY, axes_or_new, plain

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Heights are counted downwards from the rank axis, in lines of text.
RULER = -1.7
BAR_SPACING = 0.45
INCHES_PER_LINE = 0.26
INCHES_PER_LETTER = 0.085


def critical_difference(result: FriedmanResult, ax: Axes | None = None) -> Axes:
    """Draw the methods along an axis of mean rank, with a bar across each group of no significant difference.

    Save it with `ax.figure.savefig("ranks.pdf", bbox_inches="tight")`.

    Args:
        result: What `friedman_test` or `friedman_from_ranks` returned.
        ax: Axes to draw on. By default a new figure, sized to fit the names.

    Returns:
        The axes. Each bar is one of its lines, with the gid "group".
    """
    k, groups = len(result.methods), result.groups
    first_name = BAR_SPACING * len(groups) + 1.0
    bottom = first_name + (k - 1) // 2 + 0.6
    top = RULER - 1.0 if k > 2 else -1.2  # the sign test has no critical difference
    width = max(6.0, 3.6 + 2 * INCHES_PER_LETTER * max(map(len, result.methods)))
    ax = axes_or_new(ax, size=(width, INCHES_PER_LINE * (bottom - top) + 0.6))

    # Among many methods the mean ranks are far from 1 and k, and the whole axis would crowd them together.
    ranks = result.mean_ranks
    first, last = (1, k) if k <= 12 else (int(np.ceil(ranks.min())) - 1 or 1, min(int(ranks.max()) + 1, k))
    # On very few data sets the critical difference is longer than the axis.
    end = max(last, first + result.critical_difference) if k > 2 else k
    overhang = 0.04 * (end - first)
    ax.set(xlim=(first - overhang, end + overhang), ylim=(bottom, top))
    _draw_axis(ax, result, first, last)
    _draw_names(ax, result, first_name, edges=(first - overhang, last + overhang))
    if k > 2:
        ax.plot(
            [first, first + result.critical_difference], [RULER, RULER], "|-", color="black", linewidth=1.2
        )
        label = f"CD = {result.critical_difference:.2f}"
        ax.text(first + result.critical_difference / 2, RULER - 0.25, label, ha="center", va="bottom")

    rank_of = dict(zip(result.methods, result.mean_ranks))
    for number, group in enumerate(groups, start=1):
        # A dot marks each member: the bar may end very near a method that is not one.
        members, heights = [rank_of[name] for name in group], [BAR_SPACING * number] * len(group)
        ax.plot(members, heights, "o-", color=COLOURS[0], linewidth=3, markersize=5.5, gid="group")
    return ax


def _draw_axis(ax: Axes, result: FriedmanResult, first: int, last: int) -> None:
    k = len(result.methods)
    ax.spines[["left", "right", "bottom"]].set_visible(False)
    ax.spines["top"].set(visible=True, position=("data", 0), bounds=(first, last))
    ax.xaxis.tick_top()
    ax.set_xticks(range(first, last + 1, 1 + (last - first) // 6 if k > 12 else 1))
    ax.set_yticks([])
    ax.grid(False)
    test = "Nemenyi test" if k > 2 and result.significant else result.test
    key = "No significant difference within a bar" if result.groups else "All pairs differ significantly"
    caption = f"Mean rank on {result.n} data sets (1 is best)\n{key} ({test}, α = {result.alpha:g})"
    ax.set_xlabel(caption, fontsize="small")


def _draw_names(ax: Axes, result: FriedmanResult, first_line: float, edges: tuple[float, float]) -> None:
    """The better half is named on the left and the rest on the right, so that no lines cross."""
    order = np.argsort(result.mean_ranks, kind="stable")
    half = (len(order) + 1) // 2
    sides = [(order[:half], edges[0], "right", -4), (order[half:][::-1], edges[1], "left", 4)]
    for methods, edge, alignment, gap in sides:
        for line, method in enumerate(methods):
            rank, height = result.mean_ranks[method], first_line + line
            ax.plot([rank, rank, edge], [0, height, height], color=GREY, linewidth=0.9)
            ax.annotate(
                f"{plain(result.methods[method])} ({rank:.2f})",
                (edge, height),
                xytext=(gap, 0),
                textcoords="offset points",
                ha=alignment,
                va="center",
                annotation_clip=False,
            )
