"""From the words on a command line to data sets."""

import argparse
import glob
import re
from pathlib import Path
from typing import Any

from twinsphere.cli.console import say
from twinsphere.cli.options import READING, flag
from twinsphere.data import Dataset, dataset_names
from twinsphere.data.text import table_name
from twinsphere.data.words import listed
from twinsphere.evaluation.sources import files_among, open_dataset, source_name

TABLE_ENDINGS = (".csv", ".tsv", ".tab", ".txt", ".data", ".dat", ".arff", ".libsvm", ".svm")


def is_source(word: str) -> bool:
    """Whether a word can only be a file, a folder or a bundled data set."""
    if re.search(r":[^\W\d]\w*(,|$)", word) and not Path(word).exists():  # a model, as in mine.py:MyTwin
        return False
    return word.lower() in dataset_names(None) or any(sign in word for sign in "./\\") or Path(word).is_dir()


def read_sources(
    words: list[str], arguments: argparse.Namespace, outputs: list[Path], target: str
) -> dict[str, Dataset]:
    """Read every file, folder and bundled data set.

    Args:
        words: What the user typed.
        arguments: They hold --label, --drop, --keep, --groups and --sample-weight.
        outputs: The files that are about to be written, which may not be inputs too.
        target: "class" or "number".
    """
    if not words:
        raise ValueError("name at least one file, folder or data set, as in: twinsphere compare iris wine")
    sources: dict[str, str] = {}
    for source in (source for word in words for source in _expand(word)):
        name = str(source_name(source))
        if name in sources:
            raise ValueError(f"{sources[name]} and {source} have the same name, {name!r}; rename or drop one")
        if any(Path(source).resolve() == output.resolve() for output in outputs):
            raise ValueError(f"{source} is an input, and the report would replace it; choose another --out")
        sources[name] = source

    datasets = {}
    for name, options in _options_by_file(sources, arguments).items():
        try:
            datasets[name] = open_dataset(sources[name], target=target, **options)
        except ValueError as error:
            if len(sources) == 1 or not Path(sources[name]).exists():
                raise
            advice = "an option applies to every file, unless written as in --label FILE=COLUMN"
            raise ValueError(f"{error}; {advice}" if "(--" in str(error) or options else error) from None
    return datasets


def read_source(arguments: argparse.Namespace, **settings: Any) -> Dataset:
    """The one file or bundled data set of `twinsphere fit`. `settings` go to `read_table`."""
    (options,) = _options_by_file({str(source_name(arguments.file)): arguments.file}, arguments).values()
    return open_dataset(arguments.file, **options, **settings).without_repeats()


def _options_by_file(sources: dict[str, str], arguments: argparse.Namespace) -> dict[str, dict[str, Any]]:
    """`read_table`'s options for each source. A value is COLUMN for all files, or FILE=COLUMN for one."""
    options: dict[str, dict[str, Any]] = {name: {} for name in sources}
    files = {word: name for name, path in sources.items() for word in (name, path, Path(path).name)}
    takes_common = files_among(sources)
    for option in READING:
        common, own = [], {name: list[str]() for name in sources}
        for value in getattr(arguments, option):
            file, _, column = value.rpartition("=")
            if file in files:
                own[files[file]].append(column)
            else:
                common.append(value)
        for name in sources:
            shared = common if name in takes_common else []
            columns = shared + own[name] if option in ("drop", "keep") else own[name] or shared
            if option not in ("drop", "keep") and len(columns) > 1:
                raise ValueError(
                    f"{flag(option)} {columns[0]} and {flag(option)} {columns[1]} would both apply to "
                    f"{name}; write FILE=COLUMN, where FILE is one of {listed(sources)}"
                )
            if columns:
                options[name][option] = columns if option in ("drop", "keep") else columns[0]
    return options


def _expand(word: str) -> list[str]:
    if not word:
        raise ValueError("a file's name is empty")
    if not Path(word).is_dir():
        # Windows' shells leave *.csv to the program.
        return [word] if Path(word).exists() else sorted(glob.glob(word)) or [word]
    entries = [path for path in sorted(Path(word).iterdir()) if not path.name.startswith((".", "~$"))]
    tables = list(filter(_is_table, entries))
    if not tables:
        raise ValueError(f"the folder {word} has no file ending in {', '.join(TABLE_ENDINGS)}")
    if skipped := [path.name for path in entries if path not in tables]:
        say(f"Skipped in {word}, as not named like a table: {listed(skipped)}")
    return list(map(str, tables))


def _is_table(path: Path) -> bool:
    name = table_name(path)
    ending = path.name.removeprefix(name).lower()
    is_prose = name.lower() in ("readme", "license", "licence", "notes", "requirements")
    return path.is_file() and f".{ending[1:].partition('.')[0]}" in TABLE_ENDINGS and not is_prose
