"""Running the parts of a study."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from twinsphere.evaluation.comparison import compare
from twinsphere.evaluation.comparison_result import Comparison
from twinsphere.evaluation.metrics import MEASURES
from twinsphere.studies.results import FIVE_MEASURES, Row, score_table, select


@dataclass(frozen=True)
class Runner:
    """How a study is run. A chapter that recomputes a slice uses a plain `Runner()`.

    Attributes:
        quick: The parts should do a small version of their work.
        n_jobs: The number of processes.
        cache: The folder that keeps finished folds.
        progress: Show progress bars.
        note: Is told of each model's failures and warnings, and of the classes that it never finds.
    """

    quick: bool = False
    n_jobs: int = 1
    cache: Path | None = None
    progress: bool = False
    note: Callable[[str], None] = lambda message: None

    def compare(self, models: Any, datasets: Any, **settings: Any) -> Comparison:
        """`twinsphere.compare`, with this run's processes and cache unless `settings` name others."""
        own: dict[str, Any] = {"n_jobs": self.n_jobs, "cache": self.cache, "progress": self.progress}
        own["prune"] = False  # the papers score every point of their grids
        own["class_weight"] = None  # and weigh the classes only where a model does so itself
        result = compare(models, datasets, **own | settings)
        for problem in [*result.problems(), *result.table().notes]:
            self.note(problem)
        return result

    def scores(self, models: Any, datasets: Any, **settings: Any) -> list[Row]:
        """The `score_rows` of a comparison."""
        return score_rows(self.compare(models, datasets, **settings))


def score_rows(result: Comparison, **labels: Any) -> list[Row]:
    """A row for each data set, model, estimate and repeat, starting with the `labels`.

    It has the five measures of the pooled folds, the mean "n_support", and the "params" if every fold had
    the same. A model that failed has no rows.
    """
    rows = []
    for (dataset, model, estimate), confusions in result.confusions.items():
        cell = {"dataset": dataset, "model": model, "estimate": estimate}
        records = select(result.records, **cell)
        for repeat, counts in enumerate(confusions):
            folds = select(records, repeat=repeat)
            support, params = [fold["n_support"] for fold in folds], folds[0]["params"]
            rows.append(
                {**labels, **cell, "repeat": repeat}
                | {name: float(MEASURES[name](counts)) for name in FIVE_MEASURES}
                | {"n_support": None if None in support else round(float(np.mean(support)), 1)}
                | {"params": params if params and all(fold["params"] == params for fold in folds) else None}
            )
    return rows


def show_scores(
    rows: Sequence[Row], measures: Sequence[str] = ("accuracy",), by: Sequence[str] = ("estimate",)
) -> str:
    """A table of each measure, for each setting of the columns `by`."""
    tables = []
    for values in dict.fromkeys(tuple(row[name] for name in by) for row in rows):
        setting = dict(zip(by, values))
        heading = "".join(f"{name}: {value}. " for name, value in setting.items() if name != "estimate")
        tables += [f"{heading}{score_table(rows, measure, **setting)!r}" for measure in measures]
    return "\n\n".join(tables)


def show_means(rows: Sequence[Row], columns: Mapping[str, str]) -> str:
    """For each column that is not a score, a table of its means over the repeats, under its title."""
    return "\n\n".join(
        repr(replace(score_table(rows, column), title=title, kind="error"))
        for column, title in columns.items()
    )


class Part(NamedTuple):
    """One experiment of a study.

    Attributes:
        compute: Returns the rows of the part's file.
        show: Turns those rows into the text that is printed.
    """

    compute: Callable[[Runner], list[Row]]
    show: Callable[[list[Row]], str] = show_scores
