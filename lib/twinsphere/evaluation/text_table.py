"""The layout of a table in plain text."""

from collections.abc import Sequence


def text_table(rows: Sequence[Sequence[str]]) -> str:
    """The cells in columns: the first aligned to the left, and the others to the right."""
    first, *widths = (max(map(len, column)) for column in zip(*rows))
    lines = ("  ".join([name.ljust(first), *map(str.rjust, cells, widths)]) for name, *cells in rows)
    return "\n".join(line.rstrip() for line in lines)
