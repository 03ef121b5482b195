"""The least-squares twin parametric-margin SVM with a universum (chapter 15)."""

from dataclasses import KW_ONLY, dataclass, replace
from typing import Any

import numpy as np

from twinsphere.models.base.inputs import as_features
from twinsphere.models.base.parameters import NONE, POSITIVE, Allowed, number, parameter
from twinsphere.models.planes.base import TwinClassifier
from twinsphere.models.planes.lstpmsvm import WEIGHTS
from twinsphere.primal import Function, Problem, Rows, linear, regulariser, squares

ROWS = Allowed(lambda value: np.ndim(value) == 2 or np.shape(value) == (0,), "a matrix of rows")


@dataclass
class ULSTPMSVM(TwinClassifier):
    """Twin planes that also learn from a universum: points that belong to neither class.

    For the class y = ±1 and the universum U:

        min ½‖z‖² + ν·y Σ_other f
            + (C/2) Σ_own f²
            + (C/2) Σ_U (f + (1 − epsilon)·y)²

    That is eq. 15.13, solved by eq. 15.14; z = (v; b). The nearer plane wins, in units of ‖v‖.

    Args:
        C: The penalty parameter for the squared errors of the plane's own class and of the universum.
        nu: ν, the weight of the term that pushes the other class away. If it is small beside C, the universum
            alone sets the planes, and the other class has little part in them.
        epsilon: The universum's target lies this far inside the margin. Only ν/(1 − epsilon) matters.
        universum: Rows with the columns of X, in its units; `GridSearch` scales them along with X. None
            takes the midpoints of random pairs from the two classes, one for every five training rows.
    """

    C: float = parameter(1.0, POSITIVE, WEIGHTS)
    nu: float = parameter(10.0, POSITIVE, [10.0, 1.0, 100.0, 0.1, 0.01, 0.001])
    epsilon: float = parameter(0.5, number(lambda value: 0 < value < 1, "a number in (0, 1)"))
    universum: Any = parameter(None, ROWS | NONE, holds="rows")
    _: KW_ONLY
    distance: str = "coefficients"

    def plane(self, near: Rows, far: Rows) -> Problem:
        if self.universum is None:
            raise ValueError("to state one plane, give a universum: only fit makes its own")
        if np.shape(self.universum)[0] and as_features(self.universum).shape[1] != near.X.shape[1]:
            raise ValueError(f"universum must have the {near.X.shape[1]} columns of X")
        errors = squares(near) + squares(near.at(self.universum), target=1 - self.epsilon)
        return regulariser() - self.nu * linear(far) + self.C * errors

    def fit_pair(self, negative: Rows, positive: Rows) -> list[Function]:
        if self.universum is not None:
            return super().fit_pair(negative, positive)
        A, B, rng = positive.X, negative.X, np.random.default_rng(self.random_state)
        count = round(0.2 * (len(positive) + len(negative)))
        midpoints = (
            A[rng.integers(len(positive), size=count)] + B[rng.integers(len(negative), size=count)]
        ) / 2
        return replace(self, universum=midpoints).fit_pair(negative, positive)
