"""An explorer as a still picture, for a stored notebook, for print, and for a page not yet started."""

import io
import textwrap
from typing import Any

import numpy as np

from twinsphere.explorer.outlines import SIDE, to_view
from twinsphere.explorer.state import State
from twinsphere.plots.style import COLOURS, GREY, INK, MARKERS, plain

PANEL, TEXT, GAP = 3.1, 0.3, 0.1  # in inches
LINES: dict[str, dict[str, Any]] = {
    "regions": {"lw": 0.6, "color": GREY},
    "planes": {"lw": 1.6},
    "spheres": {"lw": 1.6},
    "curve": {"lw": 1.8},
    "margins": {"lw": 0.9, "ls": "dashed"},
    "flies": {"lw": 0.7, "alpha": 0.35},
    "optimum": {"lw": 1.0, "ls": "dotted"},
    "blocks": {
        "lw": 20,
        "color": "#E2E2E2",
        "solid_joinstyle": "round",
        "solid_capstyle": "round",
        "zorder": 1,
    },
}


def still(state: State, panels: list[dict[str, Any]]) -> bytes:
    """The panels side by side, as a PNG file."""
    from matplotlib import style
    from matplotlib.figure import Figure

    side = PANEL if len(panels) == 2 else 1.25 * PANEL
    width, height = len(panels) * (side + GAP), side + 2 * TEXT
    with style.context("default"):
        figure, buffer = Figure(figsize=(width, height), dpi=120), io.BytesIO()
        for place, panel in enumerate(panels):
            left = GAP / 2 + place * (side + GAP)
            _draw(figure.add_axes((left / width, TEXT / height, side / width, side / height)), state, panel)
        figure.savefig(buffer, format="png", metadata={"Software": None})
    return buffer.getvalue()


def description(state: State, panels: list[dict[str, Any]]) -> str:
    """The picture in words."""
    points = f"the points “{state.preset}”" if state.preset else f"{len(state.points)} points"
    return f"Explorer: {' and '.join(panel['title'] for panel in panels)} on {points}"


def _draw(ax: Any, state: State, panel: dict[str, Any]) -> None:
    ax.set(xlim=(0, SIDE), ylim=(SIDE, 0), xticks=[], yticks=[])
    ax.spines[:].set_color("#CCCCCC")
    ax.set_title(plain(panel["title"]), size=min(10, 400 / len(panel["title"])), pad=5)
    facts = [f"{name.lower()}: {text}" for name, text in panel.get("facts", {}).items()][:1]
    if "player" in panel:
        facts.insert(0, f"step {panel['player']['step']} of {len(panel['player']['excess']) - 1}")
    ax.set_xlabel(plain(", ".join(facts).replace("r²", "R²")), size=9, color=GREY)
    if "error" in panel:
        words = plain(textwrap.fill(panel["error"], 42))
        ax.text(SIDE / 2, 40, words, size=9, ha="center", va="top", backgroundcolor="white", zorder=9)
    for shape in panel.get("shapes", []):
        _draw_shape(ax, shape)

    places, marks = to_view(state.places, np.array(state.box)), panel.get("marks", {})
    sizes = 24 * (0.2 + 0.8 * np.array(marks.get("memberships", np.ones(len(places)))))
    for c in np.unique(state.classes):
        own, look = state.classes == c, {"marker": MARKERS[c % len(MARKERS)], "color": COLOURS[c]}
        ax.scatter(*places[own].T, sizes[own], edgecolors="white", linewidths=0.5, zorder=4, **look)
    ringed = np.array(marks.get("support vectors", np.zeros(len(places)))) > 0
    ax.scatter(*places[ringed].T, 80, facecolors="none", edgecolors=INK, linewidths=0.7, zorder=5)


def _draw_shape(ax: Any, shape: dict[str, Any]) -> None:
    from matplotlib.patches import PathPatch
    from matplotlib.path import Path

    kind, colour = shape["kind"], INK if shape["owner"] is None else COLOURS[shape["owner"]]
    loops = [np.reshape(loop, (-1, 2)) for loop in shape["loops"]]
    loops = loops if shape.get("is_open") else [np.vstack([loop, loop[:1]]) for loop in loops]
    if kind in ("regions", "tube", "blocks"):
        area = Path.make_compound_path(*(Path(loop, closed=True) for loop in loops))
        fill = {"color": LINES[kind]["color"]} if kind == "blocks" else {"color": colour, "alpha": 0.16}
        ax.add_artist(PathPatch(area, lw=0, zorder=1 if kind == "blocks" else 1.5, **fill))
    for loop in loops if kind in LINES else ():
        ax.plot(*loop.T, **{"color": colour} | LINES[kind])
