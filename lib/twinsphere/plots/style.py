"""The one look of every figure: colours, markers, sizes, and labels that stay text."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Okabe and Ito's palette, which colour-blind readers can tell apart. Yellow is faint on white, so it is last.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#F0E442")
# Seven markers against eight colours: cycling through both gives 56 classes a pair each.
MARKERS = ("o", "s", "^", "D", "v", "P", "X")
GREY = "#666666"
INK = "#222222"

STYLE: dict[Any, Any] = {
    # A phone shows a figure about 360 pixels wide, so a wider one or smaller type cannot be read there.
    "figure.figsize": (6.0, 3.8),
    "figure.dpi": 120,
    "figure.constrained_layout.use": True,
    "font.size": 11,
    "axes.titlesize": 11,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.fontsize": 10,
    "legend.framealpha": 0.9,
    "legend.edgecolor": "#DDDDDD",
    "lines.linewidth": 1.8,
    "lines.markersize": 5,
    "grid.color": "#E5E5E5",
    "axes.axisbelow": True,
    "image.cmap": "cividis",
    "pdf.fonttype": 42,  # journals refuse Matplotlib's default, Type 3 fonts
}


def use_style() -> None:
    """Give every later Matplotlib figure the book's style."""
    import matplotlib

    matplotlib.rcParams.update(_settings())


def axes_or_new(ax: Axes | None = None, size: tuple[float, float] | None = None) -> Axes:
    """The given axes, or those of a new figure in the book's style.

    Matplotlib's global settings are left as they are.

    Args:
        ax: Axes to draw on, or None.
        size: Width and height of a new figure, in inches.
    """
    if ax is not None:
        return ax
    import matplotlib.pyplot as plt

    with plt.rc_context(_settings()):
        return plt.subplots(figsize=size)[1]


def plain(label: object) -> str:
    """A user's label in the form that Matplotlib shows as it was typed.

    Left alone, `$x$` would be set as mathematics, and a legend would leave out `_a`.
    """
    text = str(label).replace("$", r"\$")
    return "\N{ZERO WIDTH SPACE}" + text if text.startswith("_") else text


def _settings() -> dict[Any, Any]:
    from matplotlib.rcsetup import cycler

    return {**STYLE, "axes.prop_cycle": cycler(color=COLOURS)}
