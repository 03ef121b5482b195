"""One measure of a comparison, with a row per data set and a column per model."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from twinsphere.arrays import Mask, Matrix, Vector
from twinsphere.evaluation.statistics.friedman import rank_rows
from twinsphere.evaluation.text_table import text_table
from twinsphere.templating import render


@dataclass(frozen=True, eq=False, repr=False)
class ScoreTable:
    """The scores of one measure. `table["iris", "SVC"]` is one mean.

    Attributes:
        title: What was measured.
        datasets: The rows' names.
        models: The columns' names.
        by_repeat: The scores, of shape (data sets, models, repeats), with NaN where a model failed.
        never_found: For a (data set, model), the classes of which no test row was predicted correctly.
        kind: A "share" from 0 to 1 is shown as a percentage, and a "ratio" such as R² as it is. An "error"
            is better when lower. It has the units of each data set's target, so it has no mean over them.
            "seconds" are better when lower too.
        fold_std: If given, the standard deviation over the folds, which `std` then gives.
        remarks: Footnotes, such as which class is positive.
        row_title: The heading of the first column.
    """

    title: str
    datasets: tuple[str, ...]
    models: tuple[str, ...]
    by_repeat: Matrix
    never_found: Mapping[tuple[str, str], tuple[Any, ...]] = field(default_factory=dict)
    kind: str = "share"
    fold_std: Matrix | None = None
    remarks: tuple[str, ...] = ()
    row_title: str = "Data set"

    @property
    def higher_is_better(self) -> bool:
        """False for an error or a time."""
        return self.kind not in ("error", "seconds")

    @property
    def mean(self) -> Matrix:
        """The mean over the repeats, of shape (data sets, models)."""
        return self.by_repeat.mean(axis=2)

    @property
    def std(self) -> Matrix:
        """The sample standard deviation over the folds or over the repeats; NaN if there is only one."""
        if self.fold_std is not None:
            return self.fold_std
        return self.by_repeat.std(axis=2, ddof=1) if self._repeated else np.full(self.mean.shape, np.nan)

    @property
    def complete(self) -> Mask:
        """For each data set, whether every model has a score."""
        return ~np.isnan(self.mean.sum(axis=1))

    @property
    def mean_ranks(self) -> Vector:
        """Each model's mean rank over the complete rows; 1 is the best. NaN if there are none."""
        if not self.complete.any():
            return np.full(len(self.models), np.nan)
        return rank_rows(self.mean[self.complete], self.higher_is_better).mean(axis=0)

    def __getitem__(self, cell: tuple[str, str]) -> float:
        dataset, model = cell
        if dataset not in self.datasets or model not in self.models:
            raise KeyError(f"{cell!r} is not one of {self.datasets} with one of {self.models}")
        return float(self.mean[self.datasets.index(dataset), self.models.index(model)])

    def __array__(self, dtype: Any = None, copy: Any = None) -> Matrix:
        return np.asarray(self.mean, dtype=dtype)

    @property
    def caption(self) -> str:
        """The title, with the unit."""
        spread = (
            f", mean ± standard deviation over {self.by_repeat.shape[2]} repeats" if self._repeated else ""
        )
        spread = spread if self.fold_std is None else ", mean ± standard deviation over the folds"
        return f"{self.title}{self.unit}{spread}"

    @property
    def unit(self) -> str:
        """What follows the title in a caption."""
        return {"share": " (%)", "ratio": "", "error": " (lower is better)", "seconds": " (s)"}[self.kind]

    @property
    def notes(self) -> list[str]:
        """The footnotes: the classes that are never predicted correctly, and the remarks."""
        models = defaultdict(list)
        for (dataset, model), classes in self.never_found.items():
            models[dataset, classes].append(model)
        return [
            f"† {dataset}: the class{'es' * (len(classes) > 1)} {', '.join(map(repr, classes))} "
            f"{'are' if len(classes) > 1 else 'is'} never predicted correctly by {', '.join(names)}."
            for (dataset, classes), names in models.items()
        ] + list(self.remarks)

    def rows(self, ranks: bool = False) -> list[tuple[str, list[tuple[str, bool]]]]:
        """For display: each row's name, and each cell's text with whether it is the best of its row.

        The data sets are followed by their mean and, with `ranks`, by the mean ranks.
        """
        rows = [(name, self._cells(*numbers)) for name, *numbers in zip(self.datasets, self.mean, self.std)]
        for name, cells in rows:
            for column, (text, best) in enumerate(cells):
                if (name, self.models[column]) in self.never_found:
                    cells[column] = f"†{text}", best
        if self.complete.sum() < 2 or self.row_title != "Data set":
            return rows
        if self.kind != "error":
            means = self.mean[self.complete].mean(axis=0)
            name = "Mean" if self.complete.all() else "Mean of complete rows"
            rows.append((name, self._cells(means, np.full(len(means), np.nan))))
        if ranks and len(self.models) > 1:
            mean_ranks = self.mean_ranks
            rows.append(("Mean rank", [(f"{r:.2f}", bool(r == mean_ranks.min())) for r in mean_ranks]))
        return rows

    def __repr__(self) -> str:
        lines = [
            ["" if self.row_title == "Data set" else self.row_title, *(f"{name} " for name in self.models)]
        ]
        lines += [[name, *(text + " *"[best] for text, best in cells)] for name, cells in self.rows()]
        key = "; * marks the best of a row" if len(self.models) > 1 else ""
        return "\n".join([self.caption + key, text_table(lines), *self.notes])

    def _repr_html_(self) -> str:
        return render("score_table.html", table=self)

    @property
    def _repeated(self) -> bool:
        return self.by_repeat.shape[2] > 1

    def _cells(self, means: Any, spreads: Any) -> list[tuple[str, bool]]:
        merits = np.nan_to_num(means if self.higher_is_better else -means, nan=-np.inf)
        best, factor, form = merits.max(), *((100, ".2f") if self.kind == "share" else (1, ".4f"))
        if self.kind == "error" and np.isfinite(best):  # the best has at least four digits
            form = f".{max(0, 3 - int(np.floor(np.log10(-best or 1))))}f" if -best > 1e-6 else ".3e"
        is_best = np.isclose(merits, best, rtol=1e-12, atol=0) & ~np.isnan(means) & (len(means) > 1)
        texts = [
            "failed"
            if np.isnan(mean)
            else f"{factor * mean:{form}}" + ("" if np.isnan(std) else f" ± {factor * std:{form}}")
            for mean, std in zip(means, spreads)
        ]
        return list(zip(texts, is_best.tolist()))
