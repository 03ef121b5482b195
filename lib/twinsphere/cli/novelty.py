"""A training file for a novelty detector, with labels of +1 for normal and −1 for not."""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np

from twinsphere.cli.classes import labels_called
from twinsphere.cli.files import read_source
from twinsphere.data import Dataset, read_cells
from twinsphere.data.labels import doubt_as_label
from twinsphere.data.words import LABEL_NAMES, fold, listed, quoted
from twinsphere.sparse import dense


def read_for_detector(arguments: argparse.Namespace, needs_labels: bool) -> Dataset:
    """The file of `twinsphere fit`. It has a label only if the model, the user or the file says so."""
    normal = arguments.normal
    wants_label = needs_labels or normal is not None or arguments.label
    if arguments.no_label and wants_label:
        needer = "this model" if needs_labels else "--label" if arguments.label else "--normal"
        raise ValueError(f"{needer} needs labels, so --no-label cannot be used")
    if arguments.no_label or not (wants_label or _names_a_label(arguments.file, arguments.drop)):
        return _unlabelled(arguments)

    data = read_source(arguments)
    assert data.encoding is not None
    classes = np.unique(data.y).tolist()
    if normal is None and classes == [-1, 1]:
        return replace(data, notes=(*data.notes, "The class 1 is normal, and -1 is not."))
    found = classes if normal is None else labels_called(normal, data)
    if len(found) != 1:
        choice = listed(map(quoted, map(str, classes)))
        advice = f"; if all rows are normal, use --no-label --drop {quoted(data.label_name)}"
        raise ValueError(f"--normal must name the normal class, one of {choice}{advice * (not needs_labels)}")
    note = f"The class {quoted(str(found[0]))} is normal (1), and any other is not (-1)."
    y, encoding = np.where(data.y == found[0], 1, -1), replace(data.encoding, spellings=())
    return replace(data, y=y, notes=(*data.notes, note), encoding=encoding)


def _names_a_label(file: str, drop: list[str]) -> bool:
    """Whether a file's format or header names a column of classes as the label, as every bundled set does."""
    dropped = {fold(name) for value in drop for name in value.rpartition("=")[2].split(",")}
    if not Path(file).is_file():
        return "class" not in dropped
    table = read_cells(file)
    named = [j for j in table.filled if fold(table.names[j]) in LABEL_NAMES]
    left = [j for j in table.outputs or named if fold(table.names[j]) not in dropped]
    return any(not doubt_as_label(table, j, trusted=True) for j in left)


def _unlabelled(arguments: argparse.Namespace) -> Dataset:
    data = read_source(arguments, target=None)
    if set(dense(data.X[:, -1:]).ravel()) == {-1, 1} and not arguments.no_label:
        name = quoted(data.feature_names[-1])
        raise ValueError(f"{name} holds only 1 and -1, as a label would; add --label {name}, or --no-label")
    return replace(data, notes=("No column is taken as a label, so nothing is tuned.", *data.notes))
