"""The one rule that gives every claim its verdict (chapter 20).

A claim says that some quantity, made of paired differences, is at least a bound. It holds if the quantity's
95% interval lies above the bound, and does not hold if it lies below. Otherwise it is inconclusive.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy import stats

from twinsphere.arrays import Labels, Matrix
from twinsphere.studies.results import Row, score_table

CONFIDENCE = 0.95
# The papers give no numbers for these words. We read them as being at most so many points behind.
SIMILAR, A_LITTLE_BEHIND = -2.0, -5.0


class Interval(NamedTuple):
    """An estimate between the ends of its confidence interval. Each is a number, or an array of them."""

    estimate: Any
    low: Any
    high: Any

    def apply(self, function: Callable[[Any], Any]) -> "Interval":
        """The interval of a function that never falls when an entry rises, such as a minimum."""
        return Interval(*map(function, self))

    def least(self, axis: Any = None) -> "Interval":
        """Of the smallest entry: for a claim that is made about them all."""
        return self.apply(lambda values: np.min(values, axis))

    def most(self, axis: Any = None) -> "Interval":
        """Of the largest entry: where a paper can be read in several ways, the best for it counts."""
        return self.apply(lambda values: np.max(values, axis))


def paired(differences: Any, resolution: Any = 0.0) -> Interval:
    """Student's t intervals of the means over the last axis, which has the repeats or the data sets.

    The other axes have the comparisons. Bonferroni's correction makes all their intervals hold together.
    None reaches less far than `resolution`, which is the worth of one test example.
    """
    differences = np.asarray(differences, dtype=float)
    if differences.shape[-1] < 2 or not np.isfinite(differences).all():
        raise ValueError("an interval needs two or more pairs, and a score for every model in each")
    mean, n_pairs = differences.mean(axis=-1), differences.shape[-1]
    quantile = stats.t.ppf(1 - (1 - CONFIDENCE) / (2 * mean.size), n_pairs - 1)
    reach = np.maximum(quantile * differences.std(axis=-1, ddof=1) / np.sqrt(n_pairs), resolution)
    return Interval(mean, mean - reach, mean + reach)


def one_example(labels: Labels, measure: str = "accuracy") -> float:
    """The points by which one of these test examples can move a measure, roughly.

    Every measure but accuracy gives each class the same weight, so the smallest class decides.
    """
    _, counts = np.unique(labels, return_counts=True)
    return float(100 / (len(labels) if measure == "accuracy" else len(counts) * counts.min()))


def by_source(differences: Matrix, sources: Sequence[str]) -> Matrix:
    """Data sets that share their rows, as one pair. The last axis keeps its mean, and has fewer entries."""
    membership = np.equal.outer(sources, np.unique(sources))
    mean = differences.mean(axis=-1, keepdims=True)
    return mean + (differences - mean) @ membership * membership.shape[1] / len(sources)


@dataclass(frozen=True)
class Claim:
    """What a paper says, and what we measured.

    Attributes:
        statement: The paper's claim, in our words.
        quantity: What the interval is of, with its unit.
        interval: The measurement.
        bound: The least value of the quantity for which the statement is true.
        section: The heading of the chapter's section that has the evidence.
    """

    statement: str
    quantity: str
    interval: Interval
    bound: float
    section: str

    @property
    def verdict(self) -> str:
        """One of "holds", "does not hold" and "inconclusive"."""
        if self.interval.low > self.bound:
            return "holds"
        return "does not hold" if self.interval.high < self.bound else "inconclusive"

    @property
    def measured(self) -> str:
        """The estimate and its interval, with a second decimal if an end is close to the bound."""
        digits = 2 if any(abs(end - self.bound) < 0.1 for end in self.interval[1:]) else 1
        return "{:z.{n}f} ({:z.{n}f} to {:z.{n}f})".format(*self.interval, n=digits).replace("-", "−")

    @property
    def evidence(self) -> str:
        """The measurement and the bound, in words."""
        return f"{self.quantity}: {self.measured}. The claim needs {self.bound:.3g}.".replace(
            "needs -", "needs −"
        )

    def _repr_markdown_(self) -> str:
        return f"> **Claim.** {self.statement}.\n>\n> {self.evidence} **{self.verdict.capitalize()}.**"


def table_of(claims: Iterable[Claim], link: Callable[[Claim], str] | None = None) -> str:
    """The claims as a Markdown table. `link` gives the address of a claim's section."""
    lines = ["| Claim | Verdict | Measured, with its 95% interval |", "|:--|:--|:--|"]
    for claim in claims:
        verdict = f"[{claim.verdict.capitalize()}]({link(claim)})" if link else claim.verdict.capitalize()
        lines.append(f"| {claim.statement} | {verdict} | {claim.evidence} |")
    return "\n".join(lines)


def values_of(
    rows: Sequence[Row], column: str, datasets: Sequence[str], models: Sequence[str], **wanted: Any
) -> Matrix:
    """A column of the wanted rows, with axes for these data sets, these models and the repeats."""
    table = score_table(rows, column, **wanted)
    places = [table.datasets.index(name) for name in datasets], [table.models.index(name) for name in models]
    return table.by_repeat[np.ix_(*places)]


def leads(
    rows: Sequence[Row],
    measure: str,
    datasets: Sequence[str],
    model: Any,
    baselines: Sequence[Any],
    **wanted: Any,
) -> Matrix:
    """A model's score minus each baseline's, in points, by data set, baseline and repeat."""
    scores = 100 * values_of(rows, measure, datasets, [model, *baselines], **wanted)
    return scores[:, :1] - scores[:, 1:]
