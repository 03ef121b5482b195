"""Which column is the label, and what its values are."""

import re
from collections import Counter
from typing import TypeAlias

import numpy as np

from twinsphere.arrays import Labels, Mask, Matrix
from twinsphere.data.columns import DROP, KEEP, checked_numbers, count_words, holds_dates, is_feature
from twinsphere.data.encoding import Column
from twinsphere.data.numerals import is_number
from twinsphere.data.table import Table
from twinsphere.data.words import GAP_WORDS, LABEL_NAMES, fold, is_missing_number, listed, quoted
from twinsphere.sparse import dense, is_sparse

MAX_LABEL_LENGTH = 200  # NumPy gives every label the room of the longest

# The labels of the rows that have one, which rows those are, and the file's spelling of each class.
LabelColumn: TypeAlias = tuple[Labels, Mask, dict[str, str]]

_LABEL = "label= (--label)"
_WHOLE_NUMBER = re.compile(r"-?[0-9]{1,15}")
_MEASUREMENTS = (
    'holds measurements, not classes (name a regressor such as svr, or read it with target="number")'
)


def choose_label(
    table: Table, asked: int | None, free: list[int], kept: set[int], numeric: bool
) -> tuple[int, str]:
    """The label's position among the `free` columns, and the reason for choosing it."""
    if len(table.filled) < 2 or not free:
        raise ValueError(
            "found only one column; a table needs features and a label, separated by commas, semicolons, "
            "tabs or spaces"
        )

    def is_likely(position: int) -> bool:
        return position not in kept and not doubt_as_label(table, position, numeric)

    name = {j: fold(table.names[j]) for j in free}
    last, stated = free[-1], [j for j in table.outputs if j in free]
    named = [j for j in free if name[j] in LABEL_NAMES]
    found, reason = [last], "the last one"
    if asked is not None:
        found, reason = [asked], "as asked"
    elif stated or named:
        found, reason = (stated, "as the file states") if stated else (named, "going by its name")
    guess, is_trusted = found[0], bool(asked is not None or stated or named)
    # A named label counts as the last column if only remarks and the like follow it.
    later = (j for j in free if j > guess and is_feature(table, j) and len(count_words(table, j)) > 1)
    if asked is None and not stated and (not named or any(later)):
        first = next((j for j in free if j in named or is_feature(table, j)), last)
        rivals = [j for j in free if name[j] in ("y", "outcome", "response") and not table.declared]
        if named:
            rivals += [last] if guess == first else free
        # The last column is the label by ARFF's convention, or by its name. After x, y is a coordinate.
        elif not table.declared and (last not in rivals or table.names[first + 1 : last][-1:] == ["x"]):
            rivals.append(first)
        rivals = [j for j in rivals if numeric or len(set(table.cells(j))) < len(table.lines)]
        found = sorted({*found, *filter(is_likely, rivals)})

    problem = doubt_as_label(table, guess, numeric, is_trusted, asked is not None)
    if not (problem or is_trusted or table.declared) and count_words(table, guess).total() < len(table.lines):
        problem = "has missing values"
    if problem:
        likely = [j for j in free[:100] + free[100:][-100:] if j != guess and is_likely(j)]
        # A table of one class is fine for novelty detection, unless another column is a better guess.
        if likely or problem != "has only one value":
            advice = f" (likely columns: {table.menu(likely)})" if likely else ""
            where = f"{table.describe(guess)} ({reason})"
            raise ValueError(f"{where} {problem}; name the label with {_LABEL}{advice}")
    if len(found) > 1:
        raise ValueError(f"several columns could be the label; choose one with {_LABEL}: {table.menu(found)}")
    return guess, reason


def doubt_as_label(
    table: Table, position: int, numeric: bool = False, trusted: bool = False, asked: bool = False
) -> str | None:
    """Why a column does not look like the label, if it does not. Less is asked of a `trusted` one."""
    counts = count_words(table, position)
    n, n_values = counts.total(), len(counts)
    if not counts:
        return "has no values"
    if n_values == 1 and not (trusted or table.declared):
        return "has only one value"
    numbers = [fold(word) for word in list(counts)[:1000] if is_number(word)]
    is_numeric = 2 * len(numbers) > min(n_values, 1000)
    if numeric:
        return None if is_numeric else "does not hold numbers, which regression needs"
    if isinstance(table.declared.get(position), tuple):
        return None if trusted or n_values <= max(n / 2, 5) else "holds names"
    if is_numeric and not all(map(_WHOLE_NUMBER.fullmatch, numbers)):
        # Codes such as 1.1 and 1.10 can be classes, if they are few or used again and again.
        most = max(n / 2, 5) if asked else min(max(n / 2, 2), 20) if trusted else 0
        return _MEASUREMENTS if n_values > most else None
    if n_values > max(n / 2, 20 if trusted else 5):
        return _MEASUREMENTS if is_numeric else None if asked else f"has {n_values:,} values in {n:,} rows"
    if not is_numeric:
        return "holds dates or times" if not asked and holds_dates(counts) else None
    # Class numbers are small, or there are few of them and each is used many times.
    is_small = max(abs(int(number)) for number in numbers) <= n_values + 10
    return None if trusted or is_small or n_values <= min(10, max(2, n / 3)) else _MEASUREMENTS


def read_labels(table: Table, position: int, keep: bool, numeric: bool) -> LabelColumn:
    """Read the label as classes or, if `numeric`, as floats. With `keep`, NA is a class."""
    cells, counts = table.cells(position), count_words(table, position, as_written=True)
    if keep and not GAP_WORDS & counts.keys():
        raise ValueError(f"{table.describe(position)} is both the label and kept; name another with {_LABEL}")
    if numeric:
        values = checked_numbers(table, position, *table.scan(position), advice="or leave the cell empty")
        y, rows, spellings = values[~np.isnan(values)], ~np.isnan(values), dict[str, str]()
    else:
        if len(longest := max(counts, key=len)) > MAX_LABEL_LENGTH:
            problem = f"is too long for a label ({MAX_LABEL_LENGTH} characters)"
            raise table.fault(cells.index(longest), position, problem)
        if not (keep or isinstance(table.declared.get(position), tuple)):
            _screen_classes(table, position, counts)
        y, rows, spellings = _as_classes(table, position, counts)
        if lonely := [quoted(spellings[str(c)]) for c, size in Counter(y.tolist()).items() if size == 1]:
            table.notes.append(f"Classes with only one row: {listed(lonely)}.")
    if lines := [table.lines[row] for row in np.flatnonzero(~rows).tolist()]:
        share = f"{len(lines):,} of {len(cells):,} rows"
        table.notes.append(f"Left out {share} for having no label: line {listed(lines)}.")
    return y, rows, spellings


def read_groups(table: Table, position: int, rows: Mask) -> Labels:
    """The group of each of the `rows`."""
    groups, has_group, _ = _as_classes(table, position, count_words(table, position))
    if (lost := rows & ~has_group).any():
        raise table.fault(int(lost.argmax()), position, "names no group; every row needs one")
    groups = groups[rows[has_group]]
    table.notes.append(f"The rows form {len(set(groups)):,} groups, by {table.describe(position)}.")
    return groups


def refuse_copies(X: Matrix, y: Labels, columns: list[Column], kept: set[int]) -> None:
    """Ask about a column that is the label under other names, or equals a numeric target.

    In a few rows, that may be chance.
    """
    is_numeric = y.dtype.kind == "f"
    _, first_rows, codes = np.unique(y, return_index=True, return_inverse=True)
    if len(y) < max(50, 0 if is_numeric else 2 * len(first_rows), np.bincount(codes).max() + 10):
        return
    ends = np.cumsum([len(c.feature_names) for c in columns]).tolist()
    # In a sparse copy, only one class could be zero.
    least, filled = len(y) - np.bincount(codes).max(), (X != 0).sum(axis=0) if is_sparse(X) else None
    for column, start, end in zip(columns, [0, *ends], ends):
        if filled is not None and filled[start] < least:
            continue
        block = dense(X[:, start:end])
        if is_numeric:
            is_copy = (block == y[:, None]).all()
        else:
            own = block[first_rows]
            is_copy = (block == own[codes]).all() and len(np.unique(own, axis=0)) == len(own)
        if is_copy and column.position not in kept:
            raise ValueError(f"{quoted(column.name)} is a copy of the label; name it in {DROP}, or {KEEP}")


def _as_classes(table: Table, position: int, counts: Counter[str]) -> LabelColumn:
    """The cells that are in `counts`, as integers if all are whole numbers."""
    cells, spelling = table.cells(position), table.spellings(position, counts)
    classes = {word: fold(word) for word in spelling.values()}
    whole = {number for number in classes.values() if _WHOLE_NUMBER.fullmatch(number)}
    value = {w: int(classes[usual]) if len(whole) == len(classes) else usual for w, usual in spelling.items()}
    y = np.array([value[cell] for cell in cells if cell in value])
    return y, np.array([cell in value for cell in cells]), {str(value[w]): w for w in sorted(classes)}


def _screen_classes(table: Table, position: int, counts: Counter[str]) -> None:
    """Among class numbers, NA or a dash is missing (removed from `counts`) and a lone word is an error."""
    cells, words = table.cells(position), [word for word in counts if not is_number(word)]
    if len(counts) - len(words) >= 2:
        if all(is_missing_number(word) and word.lower() != "none" for word in words):
            for word in words:
                del counts[word]
        elif len(words) == 1 == counts[words[0]] and counts.total() > 5:
            raise table.fault(cells.index(words[0]), position, "is not a number like the other labels")
    if gap := min(GAP_WORDS & counts.keys(), default=None):
        name = quoted(table.names[position])
        advice = f"keep={name} (--keep) makes it a class, and drop={gap!r} (--drop) leaves out its rows"
        raise table.fault(cells.index(gap), position, f"may be a class or a missing value; {advice}")
