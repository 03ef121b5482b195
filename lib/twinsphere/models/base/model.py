"""Fitting and predicting, written once. A model supplies its functions and its decision rule."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar, Self, TypeVar

import numpy as np

from twinsphere.arrays import Labels, Matrix, Vector, row_blocks
from twinsphere.errors import ConvergenceWarning
from twinsphere.kernels import HAS_WIDTH, KERNEL_NAMES, KernelFunction, scale_sigma
from twinsphere.models.base import inputs
from twinsphere.models.base.estimator import Estimator, clone
from twinsphere.models.base.parameters import (
    BELOW_ONE,
    CALLABLE,
    CLASS_WEIGHT,
    NONE,
    NOT_NEGATIVE,
    POSITIVE,
    SEED,
    WIDTH,
    check_parameters,
    declared_grid,
    one_of,
    parameter,
    whole,
)
from twinsphere.models.base.training import KernelSettings, class_rows, read_sample
from twinsphere.models.base.values import Queries, fitted_attributes, summary
from twinsphere.primal import Function, Problem, Rows, Solver
from twinsphere.primal.problem import stated
from twinsphere.progress import running_bar
from twinsphere.solvers.problem import DEFAULT_TOL
from twinsphere.sparse import dense
from twinsphere.threads import one_thread

Result = TypeVar("Result")
WIDTH_FACTORS = (1, 2, 1 / 2, 4, 1 / 4, 1 / 8)


@dataclass
class Model(Estimator):
    """What every fitted model has.

    Its functions are `kernel_(X, basis_) @ weights_ + intercept_`, a column each. With the linear
    kernel they are `X @ weights_ + intercept_`. A sphere's function, r² − D(x)² (eq. 5.11), has the
    further term `−kernel_.diagonal(X − origin_)`.

    Attributes:
        classes_: The labels, sorted. A regressor has none.
        kernel_: The kernel, with σ resolved to a number.
        basis_: The training rows that the functions are written in. None with the linear kernel. They are
            sparse if X was. With a precomputed kernel they are one column of row numbers.
        weights_: A row for each basis row or feature, a column for each function. With many classes
            it can be a SciPy sparse array.
        intercept_: Each function's constant.
        origin_: The training rows' mean with the linear kernel, and zero with any other.
        scales_: The unit of each function in the decision rule: a plane's norm, a sphere's r², or 1.
        support_: The numbers of the training rows with a non-zero multiplier in any function.
        support_vectors_: Those rows, in the form of `basis_`.
        dual_coef_: Their multipliers, signed as they enter the functions; a row for each function.
        duality_gap_: The largest relative duality gap (eq. 2.16) of the model's QPs. Closed forms have none.
        n_landmarks_: How many landmarks were taken, or None if the full kernel was used.
        n_features_in_: The number of columns. `feature_names_in_` has their names, if X was a data frame.
    """

    max_classes: ClassVar[int] = 300
    has_spheres: ClassVar[bool] = False
    """Whether the functions are r² − D(x)², and so contain −k(x, x)."""
    has_margins: ClassVar[bool] = False
    """Whether f = ±1 are margin boundaries, which a plot can draw."""
    detects_novelty: ClassVar[bool] = False
    """Whether the labels are +1 for normal and −1 for not."""
    weighs_classes: ClassVar[bool] = True
    """Whether class weights change the predictions. If not, a dict of class weights is refused."""

    def fit_functions(self, classes: list[Rows]) -> list[Function]:
        """Solve the model's problems on the rows of these classes. A regressor is given one set of rows."""
        raise NotImplementedError(f"{type(self).__name__} does not state its problem")

    def decide(self, values: Matrix, scales: Matrix) -> Any:
        """Positions in `classes_`, or a regressor's numbers.

        `values` has a row for each function and a column for each point. Each column is decided by itself.
        """
        raise NotImplementedError(f"{type(self).__name__} does not state its decision rule")

    def function_classes(self, n_classes: int) -> list[int | None]:
        """For each function, the position of the class that it belongs to, or None if it has no one class."""
        return list(range(n_classes))

    def kernel_settings(self) -> KernelSettings:
        """The kernel and its landmarks."""
        raise NotImplementedError

    def each(self, solve: Callable[..., Result], problems: Sequence[tuple[Any, ...]]) -> list[Result]:
        """`solve(*problem)` for each problem, counted on the progress bar."""
        bar = vars(self).get("_bar")
        return [solve(*problem) for problem in (problems if bar is None else bar.count(problems))]

    def class_rows(self, X: Any, y: Any = None, sample_weight: Any = None) -> list[Rows]:
        """The rows of each class as the model sees them, to state a problem on and to look at it."""
        check_parameters(self)
        return class_rows(self, read_sample(self, X, y, sample_weight))

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn from the rows of X and their labels y, and return the model.

        A row of weight 2 counts as two rows, except in memberships, landmarks and a generated universum.
        """
        check_parameters(self)
        fitted, sample = clone(self), read_sample(self, X, y, sample_weight)
        is_long = len(sample.y) > 1000 or len(sample.members) > 10
        with one_thread(), running_bar(type(self).__name__, "problem", is_long) as fitted._bar:
            functions = fitted.fit_functions(class_rows(self, sample))
        vars(fitted).update(fitted_attributes(functions))
        if sample.classes is not None:
            fitted.classes_ = sample.classes
        gaps = [getattr(fitted, "duality_gap_", np.nan), *(function.gap for function in functions)]
        if not np.isnan(gap := np.fmax.reduce(gaps)):
            fitted.duality_gap_ = float(gap)
        if not all(function.converged for function in functions):
            warnings.warn(
                f"{type(self).__name__} did not converge (duality gap {gap:.1e}). "
                "Standardise the features, or soften the margin with a smaller C or a larger nu",
                ConvergenceWarning,
                stacklevel=2,
            )
        inputs.remember_columns(fitted, X, sample.X)
        return self._adopt(fitted)

    def predict(self, X: Any) -> Labels:
        """The label of each row, or a regressor's number."""
        decisions = self._apply(self.decide, X)
        return decisions if self.task == "regression" else self.classes_[decisions]

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The fraction of rows that are predicted correctly."""
        predicted = self.predict(X)
        classes, codes = inputs.encode_labels(y, len(predicted))
        weights = None if sample_weight is None else inputs.as_weights(sample_weight, len(predicted))
        return float(np.average(predicted == classes[codes], weights=weights))

    def function_values(self, X: Any) -> Matrix:
        """The value of each of the model's functions (columns) at each row of X."""
        return self._apply(lambda values, scales: values, X)

    @property
    def coef_(self) -> Matrix:
        """With the linear kernel, w: a row for each function, which is `X @ coef_.T + intercept_`.

        There is one exception. Where pairs of more than two classes each have one function with margins, as
        in `SVC`, a row has scikit-learn's sign: it is positive for the pair's first class. Its bias is then
        `−intercept_`.
        """
        self._check_fitted()
        if not self.kernel_.is_linear or self.has_spheres:
            raise AttributeError("coef_ exists only with kernel='linear', and not for spheres")
        return dense(self.weights_).T * self._coef_sign()

    def _coef_sign(self) -> float:
        return 1.0

    def _summary(self) -> dict[str, Any]:
        return summary(self)

    def _apply(self, rule: Callable[[Matrix, Matrix], Any], X: Any) -> Any:
        """A rule's results, a row for each row of X. It sees as many rows at a time as fit 8 MB."""
        features, results = inputs.features_like_training(self, X), []
        for rows in row_blocks(features.shape[0], len(self.intercept_), cells=2**20):
            values = self._evaluate(features[rows], self.basis_, self.weights_, self.intercept_)
            results.append(rule(values, self.scales_[:, None]).T)
        return np.concatenate(results)

    def _evaluate(self, X: Matrix, basis: Matrix | None, weights: Any, intercept: Vector) -> Matrix:
        products = X @ weights if basis is None else self.kernel_.times(X, basis, weights)
        queries = Queries(X, self.kernel_, self.origin_ if self.has_spheres else None)
        return queries.values(products, weights, intercept)


ENTRY_POINTS = "fit", "predict", "decision_function", "function_values", "kernel_settings"


def overridden(model: Model) -> list[str]:
    """The ways in which a user's class fits or predicts other than through its problems and its rule."""
    own = [vars(kind) for kind in type(model).__mro__ if not kind.__module__.startswith("twinsphere.models.")]
    return [name for name in (*ENTRY_POINTS, "_apply", "_evaluate") if any(name in names for names in own)]


@dataclass
class KernelModel(Model):
    """The parameters that every model takes, by keyword. A scheme uses those of the model inside it.

    Args:
        kernel: "rbf", "linear", "poly", "laplace", or a function that maps two arrays of rows to their kernel
            matrix. With "precomputed", X is the kernel between its rows and the training rows.
        sigma: The width σ in exp(−‖x − x′‖²/(2σ²)) (eq. 1.14). "scale" sets 2σ² to the sum of the features'
            variances (eq. 1.16). The Laplace kernel is exp(−‖x − x′‖₁/σ), and there "scale" sets σ to the sum
            of the features' mean absolute deviations.
        degree: The degree of the polynomial kernel (x·x′/(2σ²) + coef0)^degree (eq. 1.13).
        coef0: Its constant.
        n_landmarks: The largest number of landmarks for the Nyström approximation. None takes the full
            kernel. "auto" does too, up to 20,000 rows, or 5,000 for a model with squares or the coefficient
            norm.
        landmark_tol: No more landmarks are taken once the trace of the approximation's error is at most this
            fraction of Σ k(x, x).
        tol: The relative duality gap (eq. 2.16) at which a solver stops. Closed forms ignore it.
        random_state: The seed for landmarks, the swarm and a generated universum.
        class_weight: Factors on the sample weights of each class, as a dict by label. "balanced" gives every
            class the same total weight. A dict acts on top of any balancing that the model does itself.
            `HSMCSVM`, `LSHSMCSVM` and `GEPSVM` count every class equally, and refuse a dict.
            A regressor, or a detector without labels, does not take it.
    """

    _: KW_ONLY
    kernel: str | KernelFunction = parameter("rbf", one_of(*KERNEL_NAMES) | CALLABLE)
    sigma: float | str = parameter("scale", WIDTH)
    degree: int = parameter(3, whole(1))
    coef0: float = parameter(1.0, NOT_NEGATIVE)
    n_landmarks: int | str | None = parameter("auto", whole(1) | one_of("auto") | NONE)
    landmark_tol: float = parameter(1e-4, BELOW_ONE)
    tol: float = parameter(DEFAULT_TOL, POSITIVE)
    random_state: int | None = parameter(0, SEED)
    class_weight: Any = parameter(None, CLASS_WEIGHT, holds="classes")

    @property
    def qp_solver(self) -> Solver:
        """The solver to which the model's duals are handed."""
        return Solver(tol=self.tol)

    def solve(self, problem: Problem) -> Function:
        """The function that minimises a primal problem."""
        return stated(problem).solve(self.qp_solver, with_norms=False)

    def kernel_settings(self) -> KernelSettings:
        settings = KernelSettings(*(getattr(self, name) for name in KernelSettings._fields))
        if not self.weighs_classes and isinstance(self.class_weight, Mapping):
            raise ValueError(
                f"{type(self).__name__} has no loss between two classes, so it counts every "
                "class equally: class_weight must be None or 'balanced'"
            )
        return settings if self.weighs_classes else settings._replace(class_weight=None)

    def default_grid(self, X: Any, y: Any = None) -> dict[str, list[Any]]:
        """The grid that `GridSearch` uses for these rows. The defaults come first, so they win ties.

        A parameter that you have set is not in it. A `C` or a `ridge` that declares no grid is tried at up
        to 16 times its default, and down to a sixteenth.
        """
        grid: dict[str, list[Any]] = {}
        if self.kernel in HAS_WIDTH:
            width = scale_sigma(inputs.as_features(X), kernel=self.kernel)
            grid["sigma"] = [width * factor for factor in WIDTH_FACTORS]
        grid |= declared_grid(self, is_linear=self.kernel == "linear")
        chosen = self.chosen_params()
        return {name: values for name, values in grid.items() if name not in chosen}
