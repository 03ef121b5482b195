"""What a comparison found: its records, tables and verdict."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress, product
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from twinsphere.arrays import Indices
from twinsphere.data import Dataset
from twinsphere.evaluation.curves import SCORE_MEASURES
from twinsphere.evaluation.measures import (
    NEED_A_POSITIVE_CLASS,
    TIMES,
    by_name,
    kind_of,
    measures_of,
    title_of,
)
from twinsphere.evaluation.predictions import NotGiven, Predictions
from twinsphere.evaluation.score_table import ScoreTable
from twinsphere.evaluation.statistics import FriedmanResult, WilcoxonResult, friedman_test, wilcoxon_test
from twinsphere.evaluation.verdicts import DIFFERENT_UNITS, once_with_names, ranks_against_means, why_no_test
from twinsphere.models.base.parameters import CALLABLE, one_of
from twinsphere.templating import render

Cell: TypeAlias = tuple[str, str, str]
"""A data set, a model and an estimate."""


class Failure(NamedTuple):
    """A model that gave no score on a data set, and the first error that it raised."""

    dataset: str
    model: str
    estimate: str
    message: str


def describe_failures(failures: list[Failure]) -> list[str]:
    """A sentence for each error on each data set, with the models that raised it."""
    return once_with_names((f.model, f"failed on {f.dataset}: {f.message}") for f in failures)


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """The result of `compare`. Printing it gives `summary()`.

    Attributes:
        datasets: The data sets by name, as they were used.
        tuning: For each model's name, how it was tuned, in words.
        task: "classification" or "regression".
        scoring: The measure that tuned the models, and by which they are ranked.
        estimates: "nested", "optimistic" or both. The first is the default of `table` and `friedman`.
        records: A dict for each data set, model, estimate, repeat and fold. Besides those five keys it
            has the fold's measures, "params", "search_seconds", "fit_seconds", "predict_seconds"
            and "n_support". `pandas.DataFrame(records)` takes it as it is.
        predictions: For each (data set, model, estimate), the `Predictions` of each repeat.
        grids: For each (data set, model, estimate), the grid of each fold, in the order of the records.
        failures: Where a model gave no score. It has no records there.
        cautions: What a reader should know, such as the models' warnings.
        protocol: How the scores were obtained, in sentences.
        repeats: The number of repeats.
        per_fold: Whether tables give the mean over the folds by default.
        n_cached: How many of the records came from the cache.
    """

    datasets: dict[str, Dataset]
    tuning: dict[str, str]
    task: str
    scoring: Any
    estimates: tuple[str, ...]
    records: list[dict[str, Any]]
    predictions: dict[Cell, list[Predictions]]
    grids: dict[Cell, list[dict[str, list[Any]]]]
    failures: list[Failure]
    cautions: list[str]
    protocol: list[str]
    repeats: int
    per_fold: bool
    n_cached: int

    @property
    def models(self) -> tuple[str, ...]:
        """The models' names."""
        return tuple(self.tuning)

    @property
    def measures(self) -> list[str]:
        """The names of the measures that `table` can give."""
        has_scores = any(all(p.scores is not None for p in kept) for kept in self.predictions.values())
        return [name for name in measures_of(self.task) if has_scores or name not in SCORE_MEASURES]

    @cached_property
    def outcomes(self) -> dict[Cell, Any]:
        """For each repeat a confusion matrix, or for regressors two rows: the targets and the predictions."""
        gather: Any = list if self.task == "regression" else np.array
        return {cell: gather([p.outcome for p in kept]) for cell, kept in self.predictions.items()}

    @property
    def confusions(self) -> dict[Cell, Indices]:
        """The `outcomes` of classifiers, with the classes in sorted order. Regressors have none."""
        return {} if self.task == "regression" else self.outcomes

    def table(
        self, measure: Any = None, estimate: str | None = None, per_fold: bool | None = None
    ) -> ScoreTable:
        """One measure for every data set and model.

        The test predictions of a repeat's folds are pooled, and measured once. A measure from scores, such
        as AUC, is the mean over the folds, and leaves out the models that give no scores.

        Args:
            measure: One of `measures`; "search_seconds", "fit_seconds" or "predict_seconds"; a function of
                (y_true, y_pred), (y_true, y_score) or (y_true, y_proba); or a scikit-learn scorer. By default
                `scoring`.
            estimate: One of `estimates`.
            per_fold: Give the mean ± standard deviation over the folds. By default as `compare` was told.
        """
        measure, estimate = by_name(measure or self.scoring), estimate or self.estimates[0]
        (one_of(*measures_of(self.task), *TIMES) | CALLABLE).check("measure", measure)
        one_of(*self.estimates).check("estimate", estimate)
        per_fold = self.per_fold if per_fold is None else per_fold
        scores = np.full((len(self.datasets), len(self.models), self.repeats), np.nan)
        spread, never_found, lacking = scores[..., 0].copy(), {}, {}
        for (row, dataset), (column, model) in product(enumerate(self.datasets), enumerate(self.models)):
            if (cell := (dataset, model, estimate)) not in self.predictions:
                continue
            try:
                values = self._values(cell, measure, per_fold)
            except NotGiven as what:
                lacking[model] = str(what)
                continue
            scores[row, column], together = list(map(np.mean, values)), np.concatenate(values)
            spread[row, column] = together.std(ddof=1) if len(together) > 1 else np.nan
            is_marked = cell in self.confusions and measure not in (*TIMES, *SCORE_MEASURES)
            if is_marked and (
                found := classes_never_found(self.datasets[dataset], self.confusions[cell].sum(0))
            ):
                never_found[dataset, model] = found
        title, shown = title_of(measure), [model not in lacking for model in self.models]
        if not any(shown):
            raise ValueError(f"{title} needs {lacking[self.models[0]]}, and none of the models gives them")
        remarks = [f"{model} is left out, since it gives no {what}." for model, what in lacking.items()]
        return ScoreTable(
            title + (", best over the grid" if estimate == "optimistic" else ""),
            tuple(self.datasets),
            tuple(compress(self.models, shown)),
            scores[:, shown],
            never_found,
            kind_of(measure),
            spread[:, shown] if per_fold else None,
            (*remarks, *self._classes_measured(measure)),
        )

    def _values(self, cell: Cell, measure: Any, per_fold: bool) -> list[list[float]]:
        if measure not in TIMES:
            return [kept.values(measure, per_fold) for kept in self.predictions[cell]]
        return [[record[measure] for record in self._folds[*cell, repeat]] for repeat in range(self.repeats)]

    @cached_property
    def _folds(self) -> dict[tuple[Any, ...], list[dict[str, Any]]]:
        folds = defaultdict(list)
        for record in self.records:
            folds[record["dataset"], record["model"], record["estimate"], record["repeat"]].append(record)
        return folds

    def _classes_measured(self, measure: Any) -> list[str]:
        """A footnote that names each data set's positive or minority class, if the measure depends on it."""
        if measure not in (*NEED_A_POSITIVE_CLASS, "minority_f1"):
            return []
        role = "minority" if measure == "minority_f1" else "positive"
        sets = defaultdict(list)
        for name, label in {c[0]: getattr(kept[0], role) for c, kept in self.predictions.items()}.items():
            sets["each class in turn" if label is None else repr(label)].append(name)
        named = (f"{label} in {', '.join(names)}" for label, names in sets.items())
        return [f"The {role} class is {'; '.join(named)}."]

    def friedman(
        self, measure: Any = None, estimate: str | None = None, alpha: float = 0.05
    ) -> FriedmanResult:
        """Test whether the models differ, over the data sets on which all of them have a score.

        Raises:
            ValueError: If there are fewer than two models, or fewer than two such data sets.
        """
        return _tested(friedman_test, self.table(measure, estimate), alpha)

    def wilcoxon(
        self,
        measure: Any = None,
        estimate: str | None = None,
        alpha: float = 0.05,
        control: str | None = None,
    ) -> WilcoxonResult:
        """Test all pairs of models, or `control` against the others, on the data sets of `friedman`."""
        table = self.table(measure, estimate)
        test = _tested(wilcoxon_test, table, alpha, control=control)
        has_units = self.task == "regression" and table.kind == "error"
        return replace(test, remarks=(DIFFERENT_UNITS,)) if has_units else test

    def verdict(self, measure: Any = None, estimate: str | None = None, alpha: float = 0.05) -> str:
        """What `friedman` found, or why there is no test, in plain words."""
        table = self.table(measure, estimate)
        if reason := why_no_test(table):
            return reason
        lines = [_tested(friedman_test, table, alpha).summary(), *ranks_against_means(table)]
        if left_out := ", ".join(compress(table.datasets, ~table.complete)):
            lines.append(f"The ranks use complete rows only. Left out, because a model failed: {left_out}.")
        return "\n".join(lines)

    def problems(self) -> list[str]:
        """The failures and the cautions, as sentences."""
        return [*describe_failures(self.failures), *self.cautions]

    def summary(self, alpha: float = 0.05) -> str:
        """The table of `scoring`, the verdict, any problems and the protocol, as text."""
        parts = [repr(self.table(estimate=estimate)) for estimate in self.estimates]
        parts += [self.verdict(alpha=alpha), "\n".join(self.problems()), "\n".join(self.protocol)]
        return "\n\n".join(filter(None, parts))

    def __repr__(self) -> str:
        return self.summary()

    def _repr_html_(self) -> str:
        return render("comparison.html", result=self)


def classes_never_found(data: Dataset, confusion: Indices) -> tuple[Any, ...]:
    """The classes that have test rows, none of which was predicted correctly."""
    return tuple(np.unique(data.y)[confusion.any(axis=1) & (confusion.diagonal() == 0)].tolist())


def _tested(test: Any, table: ScoreTable, alpha: float, **options: Any) -> Any:
    if reason := why_no_test(table):
        raise ValueError(reason)
    return test(table.mean[table.complete], table.higher_is_better, alpha, methods=table.models, **options)
