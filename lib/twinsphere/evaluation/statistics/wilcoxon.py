"""Wilcoxon's signed-rank test of pairs of methods over several data sets, with Holm's correction."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from twinsphere.arrays import Vector
from twinsphere.evaluation.statistics.friedman import rank_rows
from twinsphere.evaluation.statistics.posthoc import holm_correction
from twinsphere.evaluation.statistics.rank_tests import checked_table
from twinsphere.evaluation.text_table import text_table
from twinsphere.templating import render

# Up to so many data sets the p-value is exact, as in SciPy. Beyond, it is the normal approximation.
EXACT_WITHOUT_TIES, EXACT_WITH_TIES = 50, 13


class Pair(NamedTuple):
    """The test of one method against another.

    Attributes:
        first: The method whose wins are counted.
        second: The other.
        wins: The number of data sets on which the first is better. `ties` and `losses` count the rest.
        r_plus: R⁺, the sum of the ranks of the first method's wins. `r_minus` is that of its losses.
        p_value: The two-sided p-value of this pair alone.
        holm_p_value: The same after Holm's correction for all the pairs that were tested.
    """

    first: str
    second: str
    wins: int
    ties: int
    losses: int
    r_plus: float
    r_minus: float
    p_value: float
    holm_p_value: float = math.nan


@dataclass(frozen=True, eq=False, repr=False)
class WilcoxonResult:
    """The result of `wilcoxon_test`. `result["A", "B"]` is one `Pair`. Printing it gives `summary()`.

    Attributes:
        pairs: Each pair that was tested.
        n: The number of data sets.
        alpha: The significance level.
        remarks: Footnotes.
    """

    pairs: tuple[Pair, ...]
    n: int
    alpha: float
    remarks: tuple[str, ...] = ()

    def __getitem__(self, names: tuple[str, str]) -> Pair:
        for pair in self.pairs:
            if names == (pair.first, pair.second):
                return pair
            if names == (pair.second, pair.first):
                return Pair(*names, pair.losses, pair.ties, pair.wins, pair.r_minus, pair.r_plus, *pair[-2:])
        raise KeyError(f"{names!r} is not one of the pairs that were tested")

    @property
    def differences(self) -> list[tuple[str, str]]:
        """The pairs (better, worse) that differ significantly, after the correction."""
        found = (pair for pair in self.pairs if pair.holm_p_value <= self.alpha)
        return [(p.first, p.second) if p.r_plus > p.r_minus else (p.second, p.first) for p in found]

    @property
    def caption(self) -> str:
        """What was tested."""
        holm = f", with Holm's correction for {len(self.pairs)} pairs" * (len(self.pairs) > 1)
        return f"Wilcoxon signed-rank test on {self.n} data sets, two-sided{holm} (α = {self.alpha:g})"

    @property
    def notes(self) -> list[str]:
        """The remarks, and a warning if the data sets are too few for any pair to differ significantly."""
        if len(self.pairs) * 2.0 ** (1 - self.n) <= self.alpha:
            return [*self.remarks]
        needed = math.ceil(1 + math.log2(len(self.pairs) / self.alpha))
        return [
            *self.remarks,
            f"No result could be significant here: that needs at least {needed} data sets.",
        ]

    def cells(self) -> list[list[str]]:
        """For display: a row of headings, and a row for each pair."""
        rows = [["Pair", "Win/tie/loss", "R+", "R−", "p", "Holm p", "Significantly better"]]
        better = {frozenset(pair): pair[0] for pair in self.differences}
        for first, second, wins, ties, losses, plus, minus, *p_values in self.pairs:
            row = [f"{first} vs {second}", f"{wins}/{ties}/{losses}", f"{plus:g}", f"{minus:g}"]
            row += ["< 0.0001" if p < 1e-4 else f"{p:.4f}" for p in p_values]
            rows.append([*row, better.get(frozenset([first, second]), "neither")])
        return rows

    def summary(self) -> str:
        """The tests as a table of text."""
        return "\n".join([self.caption, text_table(self.cells()), *self.notes])

    def __repr__(self) -> str:
        return self.summary()

    def _repr_html_(self) -> str:
        return render("plain_table.html", caption=self.caption, cells=self.cells(), notes=self.notes)


def wilcoxon_test(
    scores: ArrayLike,
    higher_is_better: bool = True,
    alpha: float = 0.05,
    *,
    methods: Iterable[object] | None = None,
    datasets: Iterable[object] | None = None,
    control: str | None = None,
) -> WilcoxonResult:
    """Test pairs of methods by the signed ranks of their differences, and count wins, ties and losses.

    Unlike Nemenyi's test, a pair's own p-value does not depend on the other methods. The differences must be
    comparable between data sets. Zero differences are left out, and those equal but for rounding are tied.

    Args:
        scores: A table with a row per data set and a column per method, as in `friedman_test`.
        higher_is_better: False for errors, losses and times.
        alpha: The significance level.
        methods: The columns' names.
        datasets: The rows' names, for error messages.
        control: Test only this method against each of the others. Choose it before you see the scores.
            By default all pairs are tested.
    """
    table, names = checked_table(scores, alpha, methods, datasets)
    if control not in (None, *names):
        raise ValueError(f"control must be one of {list(names)}, not {control!r}")
    columns = dict(zip(names, table.T if higher_is_better else -table.T))
    tested = combinations(names, 2) if control is None else ((control, b) for b in names if b != control)
    pairs = [_test(a, b, columns[a], columns[b]) for a, b in tested]
    corrected = holm_correction(np.array([pair.p_value for pair in pairs])).tolist()
    return WilcoxonResult(
        tuple(p._replace(holm_p_value=h) for p, h in zip(pairs, corrected)), len(table), alpha
    )


def _test(first: str, second: str, a: Vector, b: Vector) -> Pair:
    gaps = (a - b)[rank_rows(np.column_stack([a, b]))[:, 0] != 1.5]
    ranks = rank_rows(np.abs(gaps)[None], higher_is_better=False)[0] if len(gaps) else gaps
    plus, minus = float(ranks[gaps > 0].sum()), float(ranks[gaps < 0].sum())
    if len(a) <= (EXACT_WITHOUT_TIES if len(set(ranks)) == len(a) else EXACT_WITH_TIES) or not len(gaps):
        p_value = _exact_p_value(ranks, min(plus, minus))
    else:
        p_value = math.erfc(abs(plus - minus) / math.sqrt(2 * ranks @ ranks))
    wins, losses = int((gaps > 0).sum()), int((gaps < 0).sum())
    return Pair(first, second, wins, len(a) - len(gaps), losses, plus, minus, p_value)


def _exact_p_value(ranks: Vector, smaller_sum: float) -> float:
    """Twice the chance of so small a sum, if each rank is in it with probability ½."""
    chances = np.ones(1)  # of each value of twice the sum, which is a whole number even with ties
    for step in (2 * ranks).astype(int):
        chances = (np.pad(chances, (0, step)) + np.pad(chances, (step, 0))) / 2
    return min(1.0, 2 * float(chances[: int(2 * smaller_sum) + 1].sum()))
