"""The bases of the models with one sphere (chapters 5 and 14), and with one for each class (chapter 12)."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from twinsphere.arrays import Matrix
from twinsphere.errors import InfeasibleError
from twinsphere.models.base.model import KernelModel, Model
from twinsphere.models.base.parameters import one_of
from twinsphere.models.base.rules import Scorer
from twinsphere.models.spheres.geometry import squared_distances
from twinsphere.primal import Function, Rows

RULES = one_of("nearest", "difference", "ratio", "gap")


@dataclass
class OneSphere(Model):
    """A model whose one function is r² − D(x)², with r² as its scale."""

    has_spheres: ClassVar[bool] = True

    @property
    def radius_(self) -> float:
        """r, in feature space."""
        return max(float(self.scales_[0]), 0.0) ** 0.5


@dataclass
class SphereClassifier(Scorer, KernelModel):
    """A sphere for each class. A subclass states `sphere(rows)`, and has the parameter `rule`."""

    has_spheres: ClassVar[bool] = True
    weighs_classes: ClassVar[bool] = False

    def sphere(self, rows: Rows) -> Function:
        """The function r² − D(x)² of one class, with r² as its scale."""
        raise NotImplementedError(f"{type(self).__name__} must define sphere(self, rows)")

    def spread_share(self) -> float:
        """The fraction of a class's mean D² that the rule "nearest" allows for, beyond its centre's error."""
        return 0.0

    def fit_functions(self, classes: list[Rows]) -> list[Function]:
        spheres = self.each(self.sphere, [(rows,) for rows in classes])
        if self.rule == "nearest":
            return [f.changed(scale=f.scale - self.allowance(f, rows)) for f, rows in zip(spheres, classes)]
        for sphere in spheres:
            if self.rule != "difference" and sphere.scale <= 0:
                raise InfeasibleError(
                    f"rule={self.rule!r} needs r² > 0, but a class has r² = {sphere.scale:.3g}: "
                    "choose a larger C, or rule='nearest'"
                )
        return spheres

    def allowance(self, sphere: Function, rows: Rows) -> Any:
        """h of eq. 12.14, which the rule "nearest" subtracts from a class's D².

        A centre found from m rows misses the true one, and that adds about 1/(m − 1) of the rows' mean D² to
        a new row's. In many dimensions this is enough for a small class never to be predicted.
        """
        m = rows.total_weight
        mean = squared_distances(sphere, rows) @ rows.weights / m
        return mean * (1 + self.spread_share() * m) / max(m - 1, 1)

    def class_scores(self, values: Matrix, scales: Matrix, n_classes: int) -> Matrix:
        """Eqs. 12.2, 12.4 and 12.15. A score is positive inside its sphere."""
        if self.rule == "nearest":
            # The scales are r² − h, so values − scales is h − D². As a fraction below ½, it keeps the sign.
            unit = 2 * (np.abs(values) + np.abs(scales)).sum(axis=0)
            return np.where(values >= 0, 1.0, -1.0) + (values - scales) / np.where(unit > 0, unit, 1.0)
        if self.rule == "difference":
            return values
        if self.rule == "ratio":
            return values / np.where(scales > 0, scales, np.nan)
        return np.sqrt(scales.clip(0)) - np.sqrt((scales - values).clip(0))
