"""Noise in the training rows, and a comparison at several levels of it. The test rows stay as they are."""

from collections.abc import Iterable, Iterator
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np

from twinsphere.arrays import Labels
from twinsphere.evaluation.comparison import compare
from twinsphere.evaluation.comparison_result import Comparison, describe_failures
from twinsphere.evaluation.score_table import ScoreTable
from twinsphere.evaluation.searches import common_task, named_models
from twinsphere.models.base.parameters import NOT_NEGATIVE, UNIT_INTERVAL, one_of
from twinsphere.sparse import is_sparse


@dataclass(frozen=True)
class Noise:
    """An `alter` function for `compare`. At a higher level the same random numbers add to the same noise.

    Args:
        kind: "label" gives the fraction `level` of the rows another class, drawn uniformly. "feature" adds
            Gaussian noise to each feature, with `level` times its standard deviation; the zeros of a sparse
            X stay. "target" does the same to the target of a regression.
        level: The amount, such as 0.1.
    """

    kind: str
    level: float

    def __post_init__(self) -> None:
        one_of("label", "feature", "target").check("noise", self.kind)
        (UNIT_INTERVAL if self.kind == "label" else NOT_NEGATIVE).check("a noise level", self.level)

    def __call__(self, X: Any, y: Labels, rng: np.random.Generator) -> tuple[Any, Labels]:
        if self.kind == "label":
            classes, codes = np.unique(y, return_inverse=True)
            is_changed = rng.permutation(len(y)) < round(self.level * len(y))
            steps = rng.integers(1, max(2, len(classes)), len(y))
            return X, classes[(codes + steps * is_changed) % len(classes)]
        if self.kind == "target":
            return X, y + self.level * np.std(y) * rng.normal(size=len(y))
        if not is_sparse(X):
            deviations = np.ma.masked_invalid(X).std(axis=0).filled(0)
            return X + self.level * deviations * rng.normal(size=X.shape), y
        X = X.tocsr().astype(float)
        mean, square = (np.bincount(X.indices, np.nan_to_num(X.data) ** p) / len(y) for p in (1, 2))
        X.data += self.level * np.sqrt(np.maximum(square - mean**2, 0))[X.indices] * rng.normal(size=X.nnz)
        return X, y

    @property
    def description(self) -> str:
        """What it does, for the protocol."""
        if self.kind == "label":
            return (
                f"Label noise: {percent(self.level)} of the training rows were given another class at random"
            )
        where = "each feature" if self.kind == "feature" else "the target"
        return (
            f"Gaussian noise was added to {where} of the training rows, "
            f"with {percent(self.level)} of its standard deviation"
        )


def percent(level: float) -> str:
    """A noise level as tables name it."""
    return f"{100 * level:g}%"


@dataclass(frozen=True, eq=False, repr=False)
class NoiseComparison:
    """The result of `compare_noise`. `result[0.1]` is the `Comparison` at that level.

    Attributes:
        kind: "label", "feature" or "target".
        comparisons: A comparison for each level, in rising order.
    """

    kind: str
    comparisons: dict[float, Comparison]

    def __getitem__(self, level: float) -> Comparison:
        return self.comparisons[level]

    def table(self, measure: Any = None, estimate: str | None = None) -> ScoreTable:
        """A row for each level: the mean over the data sets on which every model has a score at every level.

        RMSE and MAE are first divided by the standard deviation of each data set's target.
        """
        first = next(iter(self.comparisons.values()))
        tables = [result.table(measure, estimate) for result in self.comparisons.values()]
        complete, title = np.all([table.complete for table in tables], axis=0), tables[0].title
        scores = np.array([table.by_repeat for table in tables])
        if tables[0].kind == "error" and first.task == "regression":
            scores /= np.array([data.y.std() or 1 for data in first.datasets.values()])[:, None, None]
            title += " / SD of y"
        n = int(complete.sum())
        of_all = f" of the {len(complete)}" * (n < len(complete))
        means = scores[:, complete].mean(axis=1) if n else np.full_like(scores[:, 0], np.nan)
        return ScoreTable(
            title,
            tuple(map(percent, self.comparisons)),
            tables[0].models,
            means,
            kind=tables[0].kind,
            row_title=f"{self.kind.capitalize()} noise",
            remarks=(f"Each score is the mean over {n}{of_all} data sets.", *self._failures()),
        )

    def _failures(self) -> Iterator[str]:
        """Each model's failure on a data set, at the lowest level at which it occurs."""
        seen: set[tuple[str, str]] = set()
        for level, result in self.comparisons.items():
            new = [failure for failure in result.failures if (failure.model, failure.dataset) not in seen]
            seen |= {(failure.model, failure.dataset) for failure in new}
            yield from (f"At {percent(level)}, {sentence}" for sentence in describe_failures(new))

    def __repr__(self) -> str:
        return repr(self.table())

    def _repr_html_(self) -> str:
        return self.table()._repr_html_()


def compare_noise(
    models: Any, datasets: Any, levels: Iterable[float] = (0, 0.1, 0.2), noise: str = "label", **settings: Any
) -> NoiseComparison:
    """Run `compare` at each level of noise, on the same folds. Only the training rows get noise.

    Tuning sees the noisy rows, as it would in practice.

    Args:
        models: As in `compare`.
        datasets: As in `compare`.
        levels: The levels, as in `Noise`.
        noise: "label" or "feature". For regressors, label noise is Gaussian noise on the target.
        settings: Any other arguments of `compare` but `alter`.
    """
    one_of("label", "feature").check("noise", noise)
    models = named_models(models)
    kind = "target" if noise == "label" and common_task(models) == "regression" else noise
    noises = {level: Noise(kind, level) for level in levels} if isinstance(levels, Iterable) else {}
    if not noises or "alter" in settings:
        raise ValueError("compare_noise needs a list of levels, such as [0, 0.1], and takes no alter")
    # Every level reads them, so none may be an iterator.
    datasets, cv = (list(x) if hasattr(x, "__next__") else x for x in (datasets, settings.pop("cv", 5)))
    seed = settings.get("random_state", 0)
    found = {
        float(level): compare(
            models, datasets, cv=_restarted(cv, seed), alter=noises[level] if level else None, **settings
        )
        for level in sorted(noises)
    }
    return NoiseComparison(kind, found)


def _restarted(cv: Any, seed: int) -> Any:
    """A copy of a splitter that draws the same folds as every other copy, even if it has no seed."""
    if hasattr(cv, "random_state"):
        cv = deepcopy(cv)
        if cv.random_state is None:
            cv.random_state = np.random.RandomState(seed)  # the kind that scikit-learn's splitters take
    return cv
