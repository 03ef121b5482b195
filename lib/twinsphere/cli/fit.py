"""Tune and fit one model on a file, and save it for `predict`.

The saved file holds the model, the file's columns and their scaling.
Detectors (svdd, oneclasssvm, sslm) answer 1 for normal and -1 for not.
With a regressor (svr, tsvr) the label is read as a number.

examples:
  twinsphere fit train.csv --model hambsvm --out flowers.model
  twinsphere fit train.csv --model svc --set kernel=linear --out linear.model
  twinsphere fit train.csv --scoring g_mean --calibrate --out risk.model
  twinsphere fit houses.csv --model svr --label price --out price.model
  twinsphere fit parts.csv --model svdd --normal good --out parts.model
"""

import argparse
from pathlib import Path
from typing import Any

import numpy as np

from twinsphere.cli import options
from twinsphere.cli.catalogue import NAMES_HELP, fix_parameters, make_model, own_name
from twinsphere.cli.classes import read_class_weight
from twinsphere.cli.console import say
from twinsphere.cli.files import read_source
from twinsphere.cli.novelty import read_for_detector
from twinsphere.data import Dataset
from twinsphere.evaluation.calibration import Calibrated
from twinsphere.evaluation.measures import NEED_A_POSITIVE_CLASS, kind_of
from twinsphere.evaluation.rows import counted, learns_from
from twinsphere.evaluation.search import GridSearch
from twinsphere.evaluation.search.scoring import resolve_scoring
from twinsphere.evaluation.sources import target_for
from twinsphere.evaluation.weighted_data import weights_of
from twinsphere.evaluation.weighting import for_dataset, open_class_weights, resolve_class_weight
from twinsphere.files import check_writable
from twinsphere.models.base.estimator import task_of
from twinsphere.storage import load, save


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="the training table, or a bundled data set")
    parser.add_argument("--model", default="hambsvm", metavar="NAME", help=f"{NAMES_HELP} (default: hambsvm)")
    parser.add_argument("--out", type=Path, required=True, metavar="MODEL", help="the file to write")
    options.add_reading(parser)
    parser.add_argument("--no-label", action="store_true", help="for svdd and oneclasssvm: take no label")
    parser.add_argument("--normal", metavar="CLASS", help="for detectors: the class of the normal rows")
    options.add_tuning(parser, "what to tune by (default: accuracy; r2 for regressors; g_mean for detectors)")
    parser.add_argument(
        "--calibrate", action="store_true", help="also fit probabilities, which predict --scores then writes"
    )


def run(arguments: argparse.Namespace) -> None:
    name, model = make_model(arguments.model)
    fix_parameters([model], arguments.set)
    _check_target(arguments.out)
    task, detects_novelty = task_of(model), getattr(model, "detects_novelty", False)
    if arguments.calibrate and (task != "classification" or not hasattr(model, "decision_function")):
        raise ValueError(f"--calibrate needs a classifier that gives scores, and {name} is not one")
    if detects_novelty:
        data = read_for_detector(arguments, needs_labels=task != "novelty")
    elif arguments.no_label or arguments.normal is not None:
        kind = "regressor" if task == "regression" else "classifier"
        raise ValueError(f"--normal and --no-label are for detectors such as svdd, and {name} is a {kind}")
    else:
        data = read_source(arguments, target=target_for(task))
    for note in data.notes:
        say(note)

    is_tuned = not arguments.no_tune and len(set(data.y)) > 1 and hasattr(model, "default_grid")
    search = GridSearch(model, grid={}, cv=[])
    if is_tuned:
        scoring = resolve_scoring(arguments.scoring or ("g_mean" if detects_novelty else None), model).measure
        search = GridSearch(
            model, cv=arguments.folds, scoring=scoring, random_state=arguments.seed, prune=arguments.prune
        )
    fitted: Any = _with_class_weights(name, search, data, arguments)
    if arguments.calibrate:
        fitted = Calibrated(fitted, cv=arguments.folds, random_state=arguments.seed)
    try:
        fitted.fit(data.X, data.y, groups=data.groups, sample_weight=weights_of(data))
    except ValueError as error:
        if not is_tuned or arguments.calibrate:
            raise
        raise ValueError(f"cannot tune {name} (--no-tune skips that): {error}") from None
    if is_tuned:
        _describe(fitted.estimator_ if arguments.calibrate else fitted)
    save(fitted, arguments.out, data.encoding)
    also = " and calibrated" * arguments.calibrate
    n_rows = len(learns_from(model, data.y, counted(np.arange(len(data.y)), weights_of(data))))
    say(f"Saved {name}, fitted{also} on {n_rows:,} rows, as {arguments.out}")


def _with_class_weights(name: str, search: GridSearch, data: Dataset, arguments: argparse.Namespace) -> Any:
    given = read_class_weight(arguments.class_weight, [data])
    weights = resolve_class_weight(given, arguments.scoring, task_of(search.model))
    if weights is not None and open_class_weights(search):
        say(f"The class weights are {weights}.")
    elif given not in (None, "auto"):
        raise ValueError(f"{name} does not take --class-weight, or --set has fixed it")
    return for_dataset(search, data, weights)


def _describe(search: GridSearch) -> None:
    if chosen := [f"{own_name(key)}={_short(value)}" for key, value in search.best_params_.items()]:
        say(f"Chose {', '.join(chosen)} from {search.scores_.size} settings.")
    score = format(search.best_score_, ".2%" if kind_of(search.scoring) == "share" else ".4g")
    say(f"Cross-validated {search.scoring}: {score} (optimistic, because it is the best of many).")
    if search.scoring in NEED_A_POSITIVE_CLASS and len(search.classes_) == 2:
        say(f"The positive class is {search.classes_.tolist()[1]!r}, the later in sorted order.")


def _short(value: Any) -> str:
    return f"{value:.6g}" if isinstance(value, float) else str(value)


def _check_target(path: Path) -> None:
    """Refuse now what would fail, or do harm, after a long search."""
    if path.is_dir():
        raise ValueError(f"{path} is a folder, but --out needs a file's name")
    if path.exists() and not (path.is_file() and path.stat().st_size == 0):
        try:
            load(path)
        except ValueError:  # it may also hold a user's class that is not imported
            raise ValueError(
                f"{path} exists and is not a model file that can be loaded; move it, or choose another --out"
            ) from None
    check_writable(path.parent, path)
