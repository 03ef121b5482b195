"""Read a user's file, whatever its format: for training, or for predicting."""

import os
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypeAlias

import numpy as np

from twinsphere.arrays import Matrix
from twinsphere.data.arff import is_arff, read_arff
from twinsphere.data.columns import assemble, read_columns
from twinsphere.data.dataset import Dataset
from twinsphere.data.delimited import read_delimited
from twinsphere.data.encoding import Encoding
from twinsphere.data.frames import is_frame, read_frame
from twinsphere.data.labels import choose_label, read_groups, read_labels, refuse_copies
from twinsphere.data.libsvm import is_libsvm, read_libsvm
from twinsphere.data.matching import match_columns
from twinsphere.data.table import ColumnName, Table
from twinsphere.data.text import read_lines, table_name
from twinsphere.data.words import GAP_WORDS, listed
from twinsphere.sparse import rows_with_gaps

if TYPE_CHECKING:
    from pandas import DataFrame

FilePath: TypeAlias = str | os.PathLike[str]
Source: TypeAlias = "FilePath | DataFrame"
ColumnNames: TypeAlias = ColumnName | Sequence[ColumnName] | None


def read_table(
    path: Source,
    label: ColumnName | None = None,
    *,
    drop: ColumnNames = None,
    keep: ColumnNames = None,
    groups: ColumnName | None = None,
    target: Literal["class", "number"] | None = "class",
) -> Dataset:
    """Read a labelled table from a CSV, TSV, UCI `.data`, ARFF, KEEL or LIBSVM file, or a data frame.

    Where a guess could lose data, leak the label or choose the wrong one, an error names the columns and
    the option that settles it. An option names a column, or gives its position from 0 (−1 is the last).

    Args:
        path: The file. It may be compressed as `.gz`, `.bz2` or `.xz`. A pandas data frame is read as a CSV
            file of it would be, without its index.
        label: The label's column. By default, the one that the format prescribes, else one named `class`,
            `label` or `target`, else the last.
        drop: Columns to leave out. It may also name a word such as `"NA"`, which then marks a missing value.
        keep: Columns to use, even if they look like identifiers. In them, `NA` is a value.
        groups: The column whose equal values mark rows that belong in one fold. It is not a feature.
        target: "class"; or "number", which reads the label as floats, for regression; or None, for a
            table with no label, whose y is +1 in every row.

    Raises:
        ValueError: If the file is faulty, ambiguous or too large. The message is one line.
        OSError: If it cannot be opened.
    """
    if target not in ("class", "number", None) or (target is None and label is not None):
        raise ValueError(f'target must be "class", "number" or, with no label, None; not {target!r}')
    with naming_the_file(path):
        table = read_any_format(path)
        asked, group, dropped, kept = _roles(table, label, groups, drop, keep)
        free = [j for j in table.filled if j not in dropped and j != group]
        if target is None:  # an encoding must have a label, so it gets one past the last column
            position, name, spellings = 1 + table.filled[-1], "class", dict[str, str]()
            y, rows = np.ones(len(table.lines), dtype=int), np.ones(len(table.lines), dtype=bool)
        else:
            position, reason = choose_label(table, asked, free, kept, target == "number")
            table.notes.insert(0, f"The label is {table.describe(position)}, {reason}.")
            y, rows, spellings = read_labels(table, position, position in kept, target == "number")
            name = table.names[position]
        columns, numbers = read_columns(table, [j for j in free if j != position], kept)
        X, _ = assemble(table, columns, [column.position for column in columns], numbers)
        X = X if rows.all() else X[rows]
        if target is not None:
            refuse_copies(X, y, columns, kept)
        group_of = None if group is None else read_groups(table, group, rows)
    comma = any("," in table.columns[j] for j in numbers) and table.decimal == ","
    width, has_header = 1 + max(table.filled[-1], position), table.header is not None
    encoding = Encoding(tuple(columns), position, width, has_header, comma, tuple(spellings.items()))
    if n_gaps := rows_with_gaps(X):
        table.notes.append(f"Values are missing in {n_gaps:,} of {len(y):,} rows.")
    notes = tuple(dict.fromkeys(table.notes + table.summaries))
    stem = "data" if is_frame(path) else table_name(Path(path))
    return Dataset(X, y, encoding.feature_names, stem, name, encoding, notes, groups=group_of)


def _roles(
    table: Table, label: ColumnName | None, groups: ColumnName | None, drop: ColumnNames, keep: ColumnNames
) -> tuple[int | None, int | None, set[int], set[int]]:
    """The positions of the label, the groups, and the columns to drop and to keep."""

    def each(names: ColumnNames) -> Iterator[ColumnName]:
        if isinstance(names, Iterable) and not isinstance(names, str):
            yield from (name for item in names for name in each(item))
        elif names is not None:
            yield from names.split(",") if isinstance(names, str) and not table.find(names) else [names]

    gaps = {name for name in each(drop) if name in GAP_WORDS and name not in table.names}
    for word in gaps:
        table.columns = [re.sub(f"(?m)^{word}$", "", column) for column in table.columns]
    dropped = {table.look_up(name) for name in each(drop) if name not in gaps}
    kept = set(map(table.look_up, each(keep)))
    asked, group = (None if name is None else table.look_up(name) for name in (label, groups))
    if group is None and table.groups not in dropped | kept | {asked}:
        group = table.groups
    for twice in (dropped & kept) | ({group} & (dropped | kept)) | ({asked} & (dropped | {group})):
        if twice is not None:
            raise ValueError(
                f"{table.describe(twice)} is named by two of label, drop, keep, groups and sample_weight"
            )
    if dropped:
        table.notes.append(f"Left out {listed(map(table.describe, sorted(dropped)))}, as asked.")
    return asked, group, dropped, kept


def read_features(path: Source, encoding: Encoding) -> Matrix:
    """Read a file to predict, giving the same columns of X as the training table gave.

    Columns are matched by name, in any order, and others (the label too) are ignored. If either file
    has no header, they are matched by position. A category that training never saw is equally far from
    all that it did see, and causes a warning.

    Args:
        path: The file, in any format that `read_table` reads, or a data frame.
        encoding: The `encoding` of the training table.

    Returns:
        One row for each row of data, in the file's order, with NaN where a value is missing. A
        large LIBSVM file that is mostly zeros gives a SciPy CSR array.
    """
    with naming_the_file(path):
        table = read_any_format(path, encoding)
        table.usual_decimal = "," if encoding.decimal_comma else None
        X, unseen = assemble(table, encoding.columns, match_columns(table, encoding), {})
    strange = [f"categories that were not in the training table: {listed(unseen)}"] if unseen else []
    for note in table.summaries + strange:
        warnings.warn(f"{_named(path)}: {note}", stacklevel=2)
    return X


def read_cells(path: FilePath) -> Table:
    """Read a file's cells as text, without titles or blank rows: see the result's `header` and `rows()`."""
    with naming_the_file(path):
        return read_any_format(path)


@contextmanager
def naming_the_file(path: Source) -> Iterator[None]:
    """Put the file's name in front of the message of any ValueError."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{_named(path)}: {error}") from None


def _named(path: Source) -> str:
    return "the data frame" if is_frame(path) else str(path)


def read_any_format(path: Source, expected: Encoding | None = None) -> Table:
    """The cells of a file or a data frame. A file to predict comes with the training table's encoding."""
    if is_frame(path):
        return read_frame(path, expected)
    lines = read_lines(Path(path))
    if is_arff(lines):
        return read_arff(lines, is_keel=".dat" in map(str.lower, Path(path).suffixes))
    return read_libsvm(lines) if is_libsvm(lines) else read_delimited(lines, expected)
