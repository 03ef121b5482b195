"""Imputing missing values and scaling columns, from the training rows alone (chapter 17, "Leaks")."""

import warnings
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from twinsphere.arrays import EPSILON, Indices, Matrix, Vector
from twinsphere.models.base import inputs
from twinsphere.models.base.estimator import Estimator
from twinsphere.models.base.parameters import one_of
from twinsphere.sparse import dense, full_columns, is_sparse, stored, with_values
from twinsphere.wild_cells import ordinary_limits

WILD_CELLS = "far from the rest of the column"


@dataclass
class Standardizer(Estimator):
    """Fills each missing value with its column's mean, and scales each column to mean 0 and variance 1.

    An extreme outlier, such as 9999 in a column of small numbers, is named in a warning. For the mean and the
    deviation it counts as the nearest ordinary cell. A value t deviations beyond that cell is then put
    log(1 + t) beyond it, so it keeps its order but cannot dominate a model.

    Fitted on sparse rows, it does not centre, so that they stay sparse. A column that reaches beyond ±1 is
    divided by its largest ordinary absolute value, and the others are left as they are. So TF-IDF and
    indicators do not change. Dividing them by their deviations would give the rarest words the most weight.

    Attributes:
        mean_: Each column's mean; 0 if it has no values.
        scale_: Each filled column's population standard deviation; 1 if it is constant, to within rounding.
            For sparse rows, the divisor described above.
        centred_: Only if it was fitted on sparse rows, and then False.
        limits_: Only if there were extreme outliers. Each column's lowest and highest ordinary cell, as two
            rows, and ∓∞ on a side that had none.
    """

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Learn the means and deviations of these rows. A row of weight 2 counts as two. y is ignored."""
        return self._adopt(Standardizer()._measure(X, sample_weight))

    def _measure(self, X: Any, sample_weight: Any) -> Self:
        features = inputs.as_features(X, allow_missing=True)
        inputs.remember_columns(self, X, features)
        weights = np.ones(features.shape[0])
        if sample_weight is not None:
            weights = inputs.as_weights(sample_weight, len(weights))
            features, weights = features[weights > 0], weights[weights > 0]
        if is_sparse(features):
            return self._measure_sparse(features, weights)
        limits = ordinary_limits(features)
        if np.isfinite(limits).any():
            self.limits_ = limits
            warnings.warn(self._name_wild_cells(features, np.arange(limits.shape[1])), stacklevel=3)
            features = features.clip(*limits)
        present = ~np.isnan(features)

        def total(cells: Any) -> Vector:
            return (cells if sample_weight is None else weights[:, None] * cells).sum(axis=0, where=present)

        count = np.where(present.any(axis=0), total(present), 1)
        mean = total(features) / count
        # A second pass removes the first one's rounding, so that a constant column becomes exactly 0.
        mean += total(features - mean) / count
        deviation = np.sqrt(total((features - mean) ** 2) / weights.sum())
        # 0.3 and 0.1 + 0.2 are one value. Scaling up their difference would make a feature of noise.
        varies = deviation > 4 * EPSILON * np.abs(mean)
        self.mean_, self.scale_ = mean, np.where(varies, deviation, 1.0)
        return self

    def _measure_sparse(self, features: Any, weights: Vector) -> Self:
        # Where most cells are zero, the others all lie far from them, and that is not a mistake.
        d, full = features.shape[1], full_columns(features, 1 / 2)
        limits, cells, column = np.repeat([[-np.inf], [np.inf]], d, axis=1), features.data, features.indices
        limits[:, full] = ordinary_limits(table := features[:, full].toarray())
        limits = np.array([np.minimum(limits[0], -1), np.maximum(limits[1], 1)])
        if ((ordinary := cells.clip(*limits[:, column])) != cells).any(where=~np.isnan(cells)):
            self.limits_ = limits
            warnings.warn(self._name_wild_cells(table, full), stacklevel=4)
        own = np.repeat(weights, np.diff(features.indptr))  # each stored cell's weight
        count = np.maximum(weights.sum() - np.bincount(column, own * np.isnan(cells), d), weights.min())
        self.mean_, self.scale_ = np.bincount(column, own * np.nan_to_num(ordinary), d) / count, np.ones(d)
        np.fmax.at(self.scale_, column, np.abs(ordinary))
        self.centred_ = False
        return self

    def _name_wild_cells(self, features: Matrix, numbers: Indices) -> str:
        """By value and column. A row number would mislead, since these rows are often one fold of a table."""
        rows, columns = np.nonzero(
            (features < self.limits_[0, numbers]) | (features > self.limits_[1, numbers])
        )
        names = getattr(self, "feature_names_in_", range(self.n_features_in_))
        cells = sorted(set(zip(numbers[columns].tolist(), features[rows, columns].tolist())))
        listed = ", ".join(f"{value:.12g} in column {names[column]!r}" for column, value in cells[:5])
        more = f" and {len(cells) - 5} more" if len(cells) > 5 else ""
        return (
            f"{WILD_CELLS}, and so not used for its scale: {listed}{more}. "
            "If such a value stands for 'unknown', make it a missing value"
        )

    def transform(self, X: Any) -> Matrix:
        """The rows, filled and scaled. Sparse rows stay sparse, unless it was fitted on dense ones."""
        rows: Any = inputs.features_like_training(self, X, allow_missing=True)
        rows, centre = dense(rows) if getattr(self, "centred_", True) else rows, self._centre()
        own = rows.indices if is_sparse(rows) else slice(None)  # the column of each stored cell
        scaled = (stored(rows) - centre[own]) / self.scale_[own]
        if hasattr(self, "limits_"):
            nearest = scaled.clip(*((self.limits_ - centre) / self.scale_)[:, own])
            scaled = nearest + np.sign(scaled - nearest) * np.log1p(np.abs(scaled - nearest))
        np.copyto(scaled, ((self.mean_ - centre) / self.scale_)[own], where=np.isnan(scaled))
        if vars(self).get("_sklearn_output_config", {}).get("transform") != "pandas":
            return with_values(rows, scaled)
        if is_sparse(rows):
            raise ValueError(
                "Pandas output does not support sparse data: use set_output(transform='default')"
            )
        from pandas import DataFrame

        return DataFrame(scaled, X.index if hasattr(X, "iloc") else None, self.get_feature_names_out())

    def unscaled(self, rows: Matrix) -> Matrix:
        """Dense rows that `transform` gave, in their own units again. A filled value stays filled."""
        if hasattr(self, "limits_"):
            nearest = rows.clip(*(self.limits_ - self._centre()) / self.scale_)
            rows = nearest + np.sign(rows - nearest) * np.expm1(np.abs(rows - nearest))
        return rows * self.scale_ + self._centre()

    def _centre(self) -> Vector:
        return self.mean_ * getattr(self, "centred_", True)

    def set_output(self, *, transform: str | None = None) -> Self:
        """Make `transform` give a data frame ("pandas") or an array ("default"). None changes nothing."""
        if transform is not None:
            one_of("default", "pandas").check("transform", transform)
            self._sklearn_output_config = {"transform": transform}
        return self

    def get_feature_names_out(self, input_features: Any = None) -> Any:
        """The names of the columns, which scaling does not change."""
        self._check_fitted()
        own = getattr(self, "feature_names_in_", [f"x{j}" for j in range(self.n_features_in_)])
        return np.array(own if input_features is None else input_features, dtype=object)

    def fit_transform(self, X: Any, y: Any = None, sample_weight: Any = None) -> Matrix:
        """Fit, and then transform the same rows."""
        return self.fit(X, y, sample_weight).transform(X)

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import InputTags, Tags, TargetTags, TransformerTags

        return Tags(
            None, TargetTags(False), TransformerTags(), input_tags=InputTags(allow_nan=True, sparse=True)
        )
