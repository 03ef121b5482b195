"""Run the experiments of one of the papers, or compare all the classifiers.

The tables are printed, and the scores behind them are written as CSV files.
An interrupted run continues from where it stopped when you run it again.

examples:
  twinsphere reproduce ha-mbsvm --quick
  twinsphere reproduce robust-twin --out results
  twinsphere reproduce tree --part times
"""

import argparse
from contextlib import suppress
from pathlib import Path

from twinsphere import __version__
from twinsphere.cli import options
from twinsphere.cli.console import say
from twinsphere.cli.workers import start_workers
from twinsphere.report.folder import check_folder, write_files
from twinsphere.studies import STUDIES, Runner, parts_of
from twinsphere.studies.results import as_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "study",
        type=lambda text: text.lower().replace("_", "-"),
        choices=list(STUDIES),
        metavar="STUDY",
        help="; ".join(f"{name}: {about}" for name, about in STUDIES.items()),
    )
    parser.add_argument("--quick", action="store_true", help="a small version, in under a minute")
    parser.add_argument(
        "--part",
        action="extend",
        type=lambda text: text.lower().split(","),
        metavar="NAME",
        help="make only the file NAME.csv; may be repeated (default: all of them)",
    )
    parser.add_argument(
        "--out",
        type=Path,
        default="twinsphere-results",
        metavar="FOLDER",
        help="the files go into FOLDER/STUDY, or FOLDER/STUDY-quick (default: twinsphere-results)",
    )
    options.add_jobs(parser)


def run(arguments: argparse.Namespace) -> None:
    study, quick = arguments.study, arguments.quick
    parts = parts_of(study)
    if unknown := [name for name in arguments.part or () if name not in parts]:
        raise ValueError(f"{study} has no part {unknown[0]!r}; its parts are {', '.join(parts)}")
    chosen = [name for name in parts if name in (arguments.part or parts)]
    folder = arguments.out / (f"{study}-quick" if quick else study)
    check_folder(folder, ["command.txt", *(f"{name}.csv" for name in chosen)])
    cache = folder / ".cache"
    cache.mkdir(exist_ok=True)
    (cache / ".gitignore").write_text("*\n", encoding="ascii")
    runner = Runner(quick, arguments.jobs, cache, progress=True, note=say)
    command = f"twinsphere reproduce {study}{' --quick' if quick else ''}\n"

    for name in chosen:
        try:
            start_workers(arguments.jobs)
            rows = parts[name].compute(runner)
        except KeyboardInterrupt:
            raise KeyboardInterrupt("Run the same command again to continue.") from None
        if not rows:
            raise ValueError(f"no model could be scored in the part {name!r}")
        text = as_text([row | {"version": __version__} for row in rows])
        _add_files(folder, {"command.txt": command.encode(), f"{name}.csv": text.encode()})
        print(f"== {study}: {name} ==\n\n{parts[name].show(rows)}\n", flush=True)
    say(f"The results are in {folder}")


def _add_files(folder: Path, files: dict[str, bytes]) -> None:
    """`write_files` forgets the files that it is not given, so it gets the other parts' files too."""
    check_folder(folder, files)  # a part can take long enough for its file to be edited
    others = {}
    for path in folder.glob("*.csv"):
        with suppress(ValueError):  # the user's own file stays off the list
            check_folder(folder, [path.name])
            others[path.name] = path.read_bytes()
    write_files(folder, others | files, ())
