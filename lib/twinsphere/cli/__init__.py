"""The `twinsphere` command.

Each sub-command is a module with a docstring (its help), `add_arguments(parser)` and `run(arguments)`. For
a user's mistake, `run` raises ValueError or OSError.
"""

import argparse
import os
import sys
import warnings
from collections.abc import Sequence
from concurrent.futures import BrokenExecutor
from typing import NoReturn

from twinsphere import __version__
from twinsphere.cli import compare, datasets, demo, fit, predict, rank, reproduce
from twinsphere.cli.console import say, spell_out_what_cannot_be_printed

COMMANDS = {
    "demo": demo,
    "compare": compare,
    "rank": rank,
    "fit": fit,
    "predict": predict,
    "reproduce": reproduce,
    "datasets": datasets,
}


class Parser(argparse.ArgumentParser):
    """Reports a mistake in one line."""

    def error(self, message: str) -> NoReturn:
        say(f"twinsphere: error: {message} (see {self.prog} --help)")
        self.exit(2)


def make_parser() -> Parser:
    """The parser of the whole command line."""
    parser = Parser(
        prog="twinsphere",
        description="Twin-plane and hypersphere support vector machines.",
        epilog="Start with: twinsphere demo. Each command has its own --help.",
    )
    parser.add_argument("--version", action="version", version=f"twinsphere {__version__}")
    commands = parser.add_subparsers(title="commands", dest="command", metavar="COMMAND")
    for name, module in COMMANDS.items():
        about = module.__doc__ or ""
        command = commands.add_parser(
            name,
            help=about.partition("\n")[0],
            description=about,
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        module.add_arguments(command)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command line, by default the process's own, and return its exit status."""
    spell_out_what_cannot_be_printed()
    try:
        status = _dispatch(argv)
        sys.stdout.flush()
        return status
    except KeyboardInterrupt as interrupt:
        say(f"twinsphere: interrupted. {interrupt}")
        return 130
    except BrokenPipeError:
        _abandon_output()
        return 141
    except OSError as error:
        reason = f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error)
        try:
            sys.stdout.flush()
        except OSError:
            _abandon_output()
    except MemoryError:
        reason = "out of memory; try --set n_landmarks=500, or fewer --jobs"
    except BrokenExecutor:
        reason = "a worker process was stopped, perhaps for lack of memory; try fewer --jobs"
    except ValueError as error:
        reason = str(error)
    say(f"twinsphere: error: {reason}")
    return 1


def _dispatch(argv: Sequence[str] | None) -> int:
    parser = make_parser()
    try:
        arguments = parser.parse_args(argv)
    except SystemExit as stop:
        return int(stop.code or 0)
    if arguments.command is None:
        parser.print_help()
        return 0
    with warnings.catch_warnings():
        warnings.simplefilter("default", UserWarning)
        # After Ctrl-C, joblib warns of the tasks that it had to cancel.
        warnings.filterwarnings("ignore", module="joblib")
        warnings.showwarning = lambda message, *_, **__: say(f"twinsphere: warning: {message}")
        COMMANDS[arguments.command].run(arguments)
    return 0


def _abandon_output() -> None:
    """Python flushes standard output once more as it exits, and would complain again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
