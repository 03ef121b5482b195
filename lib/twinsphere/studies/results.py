"""A study's results: flat rows, the small CSV files that keep them, and the tables made from them."""

import csv
import io
import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from twinsphere.evaluation.measures import TITLES
from twinsphere.evaluation.score_table import ScoreTable

FIVE_MEASURES = ("accuracy", "precision", "recall", "f1", "g_mean")
Row: TypeAlias = dict[str, Any]
"""Column names with numbers, words, dicts of parameters or None."""

IDENTITY = ("dataset", "model", "estimate", "repeat")
STORED = Path(__file__).parent / "stored"


def as_text(rows: Sequence[Row]) -> str:
    """Rows as CSV. Scores keep six digits. A dict becomes JSON, and None an empty cell."""
    text = io.StringIO()
    columns = list(dict.fromkeys(name for row in rows for name in row))
    writer = csv.DictWriter(text, columns, lineterminator="\n")
    writer.writeheader()
    writer.writerows({name: _cell(name, value) for name, value in row.items()} for row in rows)
    return text.getvalue()


def _cell(name: str, value: Any) -> Any:
    if isinstance(value, dict):
        return json.dumps(value)
    # Any other number may be a parameter, which must come back exactly.
    rounded = isinstance(value, float) and (name in TITLES or name.endswith("seconds"))
    return f"{value:.6g}" if rounded else value


def read_rows(path: str | os.PathLike[str]) -> list[Row]:
    """The rows of a file that `twinsphere reproduce` wrote."""
    with open(path, encoding="utf-8", newline="") as file:
        return [{name: _value(cell) for name, cell in row.items()} for row in csv.DictReader(file)]


def stored_rows(study: str, part: str) -> list[Row]:
    """The rows that the book reports for one part of a study. They are installed with the package."""
    known = sorted((path.parent.name, path.stem) for path in STORED.glob("*/*.csv"))
    if (study, part) not in known:
        raise ValueError(f"no results are stored for {(study, part)}; choose from {known}")
    return read_rows(STORED / study / f"{part}.csv")


def _value(cell: str) -> Any:
    try:
        return json.loads(cell)
    except ValueError:
        return cell or None


def select(rows: Sequence[Row], **wanted: Any) -> list[Row]:
    """The rows with the wanted values. A list or tuple stands for any of its items."""
    allowed = {name: value if isinstance(value, list | tuple) else [value] for name, value in wanted.items()}
    return [row for row in rows if all(row[name] in values for name, values in allowed.items())]


def score_table(rows: Sequence[Row], measure: str = "accuracy", **wanted: Any) -> ScoreTable:
    """One measure of the wanted rows, by data set and model.

    Raises:
        ValueError: If no row is wanted, or if two are for the same data set, model and repeat.
    """
    if not (rows := select(rows, **wanted)):
        raise ValueError(f"no row has {wanted}")
    axes = {name: list(dict.fromkeys(row[name] for row in rows)) for name in ("dataset", "model", "repeat")}
    places = [tuple(values.index(row[name]) for name, values in axes.items()) for row in rows]
    if len(set(places)) < len(places):
        raise ValueError("two rows have the same data set, model and repeat: select by another column too")
    scores = np.full([len(values) for values in axes.values()], np.nan)
    for place, row in zip(places, rows):
        scores[place] = row[measure]
    optimistic = all(row.get("estimate") == "optimistic" for row in rows)
    title = TITLES.get(measure, measure) + (", best over the grid" if optimistic else "")
    return ScoreTable(title, tuple(axes["dataset"]), tuple(axes["model"]), scores)


def check_slice(
    fresh: Sequence[Row],
    stored: Sequence[Row],
    *,
    keys: Sequence[str] = IDENTITY,
    measure: str = "accuracy",
    tolerance: float = 0.015,
) -> None:
    """Raise a ValueError unless each row just computed has one stored row, and that agrees with it.

    Args:
        fresh: The rows just computed.
        stored: The rows of a file.
        keys: The columns that tell the rows apart.
        measure: The column to compare.
        tolerance: The difference allowed. On another CPU, rounding may flip a prediction or two.
    """
    if not fresh:
        raise ValueError("the slice is empty, so it checks nothing")
    for row in fresh:
        identity = {key: row[key] for key in keys}
        found = [twin[measure] for twin in select(stored, **identity)]
        if len(found) != 1 or not abs(found[0] - row[measure]) <= tolerance:
            raise ValueError(f"stale results: {identity} now has {measure} {row[measure]:.6g}, not {found}")
