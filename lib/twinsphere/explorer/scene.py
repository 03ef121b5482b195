"""What is drawn of one fitted model, as JSON in the units of the view. See `outlines`."""

from typing import Any

import numpy as np

from twinsphere.arrays import Indices, Matrix, Vector
from twinsphere.explorer import outlines
from twinsphere.explorer.state import LAYERS, State
from twinsphere.models.base.model import KernelModel
from twinsphere.models.regression.base import r_squared
from twinsphere.plots.surfaces import band_of, surfaces_of
from twinsphere.solvers.problem import DEFAULT_TOL

LEVELS = {"planes": [0], "spheres": [0], "margins": [-1, 1]}
MOST_CONTOURS = 30


class Scene:
    """A fitted model's picture.

    Attributes:
        shapes: Each has a `kind`, the class that is its `owner` or None, its `loops`, and `is_open`.
        marks: For "support vectors", "errors" and "memberships", a number from 0 to 1 for each point.
        layers: The layers that this model has, and whether each is on.
        facts: Figures to show, by name.
        scores: The model's score, or prediction, at each point.
    """

    def __init__(self, model: Any, state: State, trained_on: Indices, resolution: int) -> None:
        self.model, self.state, self.trained_on = model, state, trained_on
        self.box, (self.X, self.y) = np.array(state.box, dtype=float), state.arrays()
        self.shapes: list[dict[str, Any]] = []
        self.marks: dict[str, Any] = {}
        self.layers: dict[str, bool] = {}
        self.facts: dict[str, str] = {}
        self.scores = getattr(model, "decision_function", model.predict)(self.X)
        if state.task == "regression":
            self.add_curve(3 * resolution)
        else:
            self.add_regions(resolution)
        self.add_support_vectors()
        self.add_blocks()
        if (gap := getattr(model, "duality_gap_", None)) is not None:
            self.facts["Duality gap"] = "< 1e-8" if gap <= DEFAULT_TOL else f"{gap:.2g}"
        elif isinstance(model, KernelModel):
            self.facts["Duality gap"] = "closed form"

    def as_json(self) -> dict[str, Any]:
        """The attributes that the class describes."""
        return {
            "shapes": self.shapes,
            "marks": {name: np.round(values, 3).tolist() for name, values in self.marks.items()},
            "layers": {name: self.layers[name] for name in LAYERS if name in self.layers},
            "facts": self.facts,
            "scores": np.nan_to_num(self.scores).tolist(),
        }

    def offer(self, layer: str, usual: bool) -> bool:
        """Say that the model has this layer, and return whether it is on."""
        self.layers[layer] = self.state.show.get(layer, bool(usual))
        return self.layers[layer]

    def add(self, kind: str, owner: int | None, loops: outlines.Loops) -> None:
        if loops:
            is_open = self.state.task == "regression" and kind != "tube"
            self.shapes.append({"kind": kind, "owner": owner, "loops": loops, "is_open": is_open})

    def class_of(self, labels: Any) -> Indices:
        """From the model's labels to the state's classes."""
        labels = np.asarray(labels).astype(np.intp)
        return (1 - labels) // 2 if self.state.task == "novelty" else labels

    def predict(self, points: Matrix) -> Indices:
        return self.class_of(self.model.predict(points))

    def add_regions(self, n: int) -> None:
        for predicted, loops in outlines.regions(self.predict, self.box, n).items():
            self.add("regions", predicted, loops)
        is_wrong = self.predict(self.X) != self.state.classes
        self.facts["Training accuracy"] = f"{1 - is_wrong.mean():.1%}"
        if self.offer("errors", True):
            self.marks["errors"] = is_wrong * 1.0

        surfaces = surfaces_of(self.model)
        is_few = len(surfaces.owners) <= MOST_CONTOURS
        kinds = [k for k in LEVELS if k in surfaces.usual and is_few and self.offer(k, surfaces.usual[k])]
        if kinds and surfaces.values is not None:
            values = surfaces.values(outlines.lattice(self.box, n).reshape(-1, 2)).T.reshape(-1, n, n)
            for kind in kinds:
                for grid, place in zip(values, surfaces.owners):
                    owner = None if place is None else int(self.class_of(self.model.classes_[place]))
                    self.add(
                        kind, owner, [loop for at in LEVELS[kind] for loop in outlines.contour(grid, at)]
                    )

    def add_curve(self, n: int) -> None:
        across, model = np.linspace(self.box[0, 0], self.box[0, 1], n), self.model

        def line(up: Vector) -> Matrix:
            return outlines.to_view(np.column_stack([across, up]), self.box)

        curve = np.ravel(model.predict(across[:, None]))
        if (band := band_of(model, across[:, None], curve)) and self.offer("margins", True):
            _, edges = band
            self.add("tube", 0, [outlines.as_line(np.vstack([line(edges[0]), line(edges[1])[::-1]]))])
        self.add("curve", 0, [outlines.as_line(line(curve))])
        predicted = np.ravel(self.scores)
        self.facts["Training R²"] = f"{r_squared(self.y, predicted):z.3f}"
        self.facts["RMS error"] = f"{np.sqrt(np.mean((predicted - self.y) ** 2)):.3g}"

    def multipliers(self, model: Any) -> Matrix:
        """A row for each function and a column for each point."""
        found = np.zeros((model.dual_coef_.shape[0], len(self.X)))
        found[:, self.trained_on[model.support_]] = model.dual_coef_
        return found

    def add_support_vectors(self) -> None:
        if hasattr(self.model, "support_") and hasattr(self.model, "dual_coef_"):
            sizes = np.abs(self.multipliers(self.model)).max(axis=0)
            self.facts["Support vectors"] = f"{np.count_nonzero(sizes)} of {len(self.trained_on)}"
            is_telling = self.state.player is not None or len(np.atleast_1d(self.model.intercept_)) == 1
            if self.offer("support vectors", is_telling and not sizes.all()) and sizes.any():
                self.marks["support vectors"] = np.where(sizes > 0, (sizes / sizes.max()).clip(0.001), 0)

    def add_memberships(self, memberships: Vector | None) -> None:
        if memberships is not None and self.offer("memberships", True):
            self.marks["memberships"] = np.ones(len(self.X))
            self.marks["memberships"][self.trained_on] = memberships

    def add_blocks(self) -> None:
        if blocks := getattr(self.model, "blocks_", None):
            self.facts["Blocks"] = " | ".join(" ".join(map(self.state.class_name, block)) for block in blocks)
            for block in blocks if self.offer("blocks", len(self.model.classes_) > 2) else ():
                members = outlines.to_view(self.X[np.isin(self.y, block)], self.box)
                self.add("blocks", None, [outlines.as_line(outlines.hull(members))])


def boundary(model: Any, state: State, n: int) -> outlines.Loops:
    """Only a model's decision boundary, or a regressor's curve."""
    box = np.array(state.box, dtype=float)
    if state.task == "regression":
        across = np.linspace(box[0, 0], box[0, 1], 3 * n)[:, None]
        return [outlines.as_line(outlines.to_view(np.column_stack([across, model.predict(across)]), box))]
    # The last class's outline would only repeat the others'.
    return [loop for loops in list(outlines.regions(model.predict, box, n).values())[:-1] for loop in loops]
