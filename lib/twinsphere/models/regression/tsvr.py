"""Twin support vector regression (chapter 24)."""

from dataclasses import KW_ONLY, dataclass

from twinsphere.models.base.parameters import NONE, NORM, NOT_NEGATIVE, POSITIVE, parameter
from twinsphere.models.regression.base import SCALE, Regressor
from twinsphere.primal import Problem, Rows, hinge, regulariser, squares


@dataclass
class TSVR(Regressor):
    """A lower and an upper bound on the targets, whose mean is the prediction (after Peng, 2010).

        min ½ Σ (f − (y − δ))² + (ε/2)‖v‖²
            + C Σ max(0, f − (y − δ))

    That is the lower bound (eq. 24.6), and the upper is its mirror image. They are the two columns of
    `function_values`. The ridge ε, which Peng's problem lacks, leaves the bias free, so adding a constant to
    y adds it to f.

    Args:
        C: The penalty for a unit by which a bound crosses its shifted target. "scale" is a quarter of the
            standard deviation of y.
        epsilon: δ, by which the bounds are moved apart. It does not change their mean. "scale" is a tenth
            of that standard deviation.
        ridge: The regularisation parameter ε, on the norm of a bound's coefficients.
        C2: It replaces `C` in the problem of the upper bound. None takes `C` for both.
        norm: What the ridge penalises: "coefficients" is ‖v‖², and "feature" is ‖w‖².
    """

    C: float = parameter("scale", POSITIVE | SCALE, [1 / 4, 1 / 16, 1], holds="target")
    epsilon: float = parameter("scale", NOT_NEGATIVE | SCALE, [0.1], holds="target")
    ridge: float = parameter(1.0, POSITIVE, [1.0, 0.1, 10.0, 0.01, 0.001])
    _: KW_ONLY
    C2: float | None = parameter(None, POSITIVE | NONE, second_of="C")
    norm: str = parameter("coefficients", NORM)

    def primals(self, rows: Rows) -> list[Problem]:
        below, above = rows.y - self.epsilon, rows.y + self.epsilon
        size = self.ridge * regulariser(self.norm, bias=False)
        lower = squares(rows, below) + self.C * hinge(rows, at_most=below) + size
        upper = squares(rows, above) + (self.C2 or self.C) * hinge(rows, at_least=above) + size
        return [lower, upper]

    def function_classes(self, n_classes: int) -> list[int | None]:
        return [None, None]
