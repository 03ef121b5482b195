"""One fold of a grid search: the scores of many points, with the work that they share done once.

Chapter 17 has the search, and chapter 19 the sharing.
"""

import warnings
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np

from twinsphere.arrays import Indices, Labels, Mask, Vector
from twinsphere.errors import DegenerateWarning, InfeasibleError
from twinsphere.evaluation.rows import fit_arguments, learns_from, take_block, take_rows, weighted
from twinsphere.evaluation.scaling import WILD_CELLS, Standardizer
from twinsphere.evaluation.search.holdout import Holdout
from twinsphere.evaluation.search.parts import Grid, batches, divided, settings
from twinsphere.evaluation.search.scoring import Scoring
from twinsphere.models.base.estimator import clone, task_of
from twinsphere.models.base.inputs import as_features
from twinsphere.models.base.model import Model, overridden
from twinsphere.models.base.parameters import converted, for_classes
from twinsphere.models.base.training import landmarks_for, read_sample
from twinsphere.primal import Rows, join
from twinsphere.primal.batch import Split
from twinsphere.primal.landmarks import AUTO_DENSE_ROWS
from twinsphere.primal.leave_one_out import NEEDS_SQUARES
from twinsphere.primal.memo import Memo
from twinsphere.primal.space import MANY_FITS


@dataclass
class Scores:
    """The scores of a grid's points, with an axis for each parameter. NaN marks a point with no model."""

    values: Any
    converged: Any
    error: str | None = None


def scaler_for(X: Any, rows: Indices, weights: Vector | None) -> Standardizer:
    """The scaling that these rows give."""
    return Standardizer().fit(take_rows(X, rows), **weighted(weights, rows))


def at_point(model: Any, params: dict[str, Any], scaler: Standardizer | None) -> Any:
    """A clone of the model with these parameters, in the units of the scaled rows."""
    point = clone(model).set_params(**{name: clone(value) for name, value in params.items()})
    return point if scaler is None else converted(point, "rows", scaler.transform)


@dataclass
class Fold:
    """All the rows, and the split of them that this fold makes. For leave-one-out, `train` is `test`."""

    X: Any
    y: Labels
    train: Indices
    test: Indices
    standardize: bool
    scoring: Scoring
    weights: Vector | None = None
    is_precomputed: bool = False
    groups: Any = None

    def forget(self) -> None:
        """Free what the fold has kept for its next task."""
        for name in "scaler", "known", "unseen", "samples":
            vars(self).pop(name, None)

    @cached_property
    def scaler(self) -> Standardizer | None:
        """The scaling, from the training rows alone."""
        return scaler_for(self.X, self.train, self.weights) if self.standardize else None

    @cached_property
    def known(self) -> Any:
        """The training rows, scaled."""
        return self._scaled(self.train, self.train)

    @cached_property
    def unseen(self) -> Any:
        """The test rows, scaled."""
        return self._scaled(self.test, self.train)

    @cached_property
    def samples(self) -> Memo:
        """The training rows as the latest model saw them, with the results that serve every kernel."""
        return Memo(0)

    @cached_property
    def has_class(self) -> Mask:
        """For each class of all the rows, whether the training rows have it."""
        return np.isin(np.unique(self.y), self.y[self.train])

    def score(self, model: Any, fixed: dict[str, Any], grid: Grid) -> Scores:
        """Score the model with the parameters `fixed`, which settle the kernel, at each point of the grid."""
        shape = [len(values) for values in grid.values()]
        scores = Scores(np.full(shape, np.nan), np.ones(shape, dtype=bool))
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", DegenerateWarning)  # most grids have some degenerate points
            warnings.filterwarnings("ignore", WILD_CELLS)  # the search has named them once
            model = at_point(model, fixed, self.scaler)
            if isinstance(model, Model) and not overridden(model) and self.scoring.needs != "model":
                self._score_together(model, grid, scores)
            elif self.train is self.test:
                scores.error = NEEDS_SQUARES
            else:
                self._score_separately(self._for_its_classes(model), grid, scores)
        return scores

    def _score_separately(self, model: Any, grid: Grid, scores: Scores) -> None:
        for place, values in zip(np.ndindex(scores.values.shape), product(*grid.values())):
            point = at_point(model, dict(zip(grid, values)), None)
            extra = fit_arguments(point, self.train, self.weights, self.groups)
            try:
                point.fit(self.known, self.y[self.train], **extra)
            except ValueError as error:
                scores.error = str(error)
            else:
                scores.values[place] = self.scoring.of_model(point, self.unseen, *self._truth(self.test))

    def _score_together(self, model: Model, grid: Grid, scores: Scores) -> None:
        """Run the model on batches of points, and split a batch wherever its points take different steps."""
        model, waiting = self._for_its_classes(model), list(batches(grid))
        try:
            labels, classes = self._class_rows(model)
            data = classes[0].space.data
            data.leaves_one_out = self.train is self.test
            rows = join(classes)
            if not data.leaves_one_out:
                rows = replace(rows, numbers=data.add(as_features(self.unseen)))
        except ValueError as error:
            scores.error = str(error)
            return
        holdout = Holdout(rows, model.has_spheres)
        truth = self._truth(self.test[data.order] if data.leaves_one_out else self.test)
        while waiting:
            part = waiting.pop()
            try:
                point = clone(model).set_params(**settings(grid, part))
                fitted = clone(point)  # as in `fit`, so that the rule sees only what `predict` would
                functions, fitted.classes_ = fitted.fit_functions(classes), labels
                found = holdout.score(point._adopt(fitted), functions, self.scoring, *truth)
                scores.values[np.ix_(*part)], scores.converged[np.ix_(*part)] = found
            except Split as split:
                waiting += divided(part, split.axis, split.groups)
            except Exception as error:
                # The model may do something that a batch cannot. One point alone shows whether it fails.
                axes = [axis for axis, taken in enumerate(part) if len(taken) > 1]
                if axes and not isinstance(error, InfeasibleError):
                    waiting += divided(part, axes[0], [[i] for i in range(len(part[axes[0]]))])
                elif isinstance(error, ValueError):
                    scores.error = str(error)
                else:
                    raise

    def _class_rows(self, model: Model) -> tuple[Labels | None, list[Rows]]:
        kind = model.task, model.detects_novelty, model.max_classes
        sample, data_sets = self.samples.branch(
            kind, lambda: read_sample(model, self.known, *self._truth(self.train)), 1
        )
        everything = sample
        if len(self.y) > AUTO_DENSE_ROWS:  # "auto" is decided on all the rows, as in the final fit
            rows = learns_from(model, self.y, np.arange(len(self.y)))
            everything = read_sample(model, self._scaled(rows, rows), *self._truth(rows))
        settings = model.kernel_settings()
        choices = landmarks_for(model, everything), settings.class_weight
        data = data_sets.get(repr(choices), lambda: sample.training_set(*choices, MANY_FITS), 1)
        return sample.classes, settings.rows(data)

    def _truth(self, rows: Indices) -> tuple[Labels, Vector | None]:
        return self.y[rows], None if self.weights is None else self.weights[rows]

    def _for_its_classes(self, model: Any) -> Any:
        is_whole = task_of(model) != "classification" or self.has_class.all()
        return model if is_whole else for_classes(model, np.unique(self.y), self.has_class)

    def _scaled(self, rows: Indices, train: Indices) -> Any:
        X = take_block(self.X, rows, train if self.is_precomputed else None)
        return X if self.scaler is None else self.scaler.transform(X)
