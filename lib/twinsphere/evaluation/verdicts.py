"""Sentences about a comparison: why it has no test, why ranks and means disagree, and what went wrong."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import compress

import numpy as np

from twinsphere.evaluation.score_table import ScoreTable
from twinsphere.evaluation.statistics.friedman import rank_rows

DIFFERENT_UNITS = (
    "This test compares the sizes of differences between data sets, and an error has the units of each "
    "target. Prefer the test of R², which has no units."
)


def why_no_test(table: ScoreTable) -> str | None:
    """The reason why a table's models cannot be ranked against each other, if there is one."""
    if len(table.models) < 2:
        return "There is no test: it needs at least two models."
    if len(table.datasets) < 2:
        return (
            "There is no test: it needs at least two data sets, since the folds of one are not independent."
        )
    if table.complete.sum() < 2:
        return "There is no test: the ranks use complete rows only, and failures leave fewer than two."
    return None


def ranks_against_means(table: ScoreTable) -> list[str]:
    """An explanation, if no model has both the best mean rank and the best mean score."""
    if table.kind == "error":  # the units differ, so there is no mean score
        return []
    merits, ranks = table.mean[table.complete] * (1 if table.higher_is_better else -1), table.mean_ranks
    by_mean = rank_rows(merits.mean(axis=0, keepdims=True))[0]
    if ((ranks == ranks.min()) & (by_mean == by_mean.min())).any():
        return []
    first, second = ranks.argmin(), by_mean.argmin()
    places = rank_rows(merits[:, [first, second]])[:, 0]
    largest = list(compress(table.datasets, table.complete))[np.argmax(merits[:, second] - merits[:, first])]
    a, b = table.models[first], table.models[second]
    return [
        f"{a} has the best mean rank, but {b} has the best mean score. A rank ignores the size of a "
        f"difference, while one large difference can decide a mean. {a} is better than {b} on "
        f"{np.sum(places == 1)} of the {len(places)} data sets and worse on {np.sum(places == 2)}, and the "
        f"largest lead of {b} is on {largest}. The Friedman test uses the ranks."
    ]


def once_with_names(events: Iterable[tuple[str, str]]) -> list[str]:
    """From pairs of a model and what it did, one sentence for all the models that did the same."""
    models = defaultdict(list)
    for model, event in dict.fromkeys(events):
        models[event].append(model)
    return [f"{', '.join(names)} {event}" for event, names in models.items()]


def describe_warnings(warned: Mapping[tuple[str, str], list[str]]) -> list[str]:
    """From the warnings of each (data set, model), a sentence for each first one, which counts the others."""
    first = {cell: f"warned on {cell[0]}: {messages[0]}" for cell, messages in warned.items() if messages}
    others = defaultdict[str, set[str]](set)
    for cell, event in first.items():
        others[event] |= set(warned[cell]) - {warned[cell][0]}

    def with_count(event: str) -> str:
        n = len(others[event])
        return f"{event} (and {n} other warning{'s' * (n > 1)})" if n else event

    return once_with_names((model, with_count(event)) for (_, model), event in first.items())
