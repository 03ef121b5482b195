"""Compare models on your files, and write a report.

Every model gets the same folds, and is tuned on the training rows alone.
An interrupted run continues from where it stopped when you run it again.

examples:
  twinsphere compare my-data/
  twinsphere compare a.csv b.arff iris --models hambsvm,twsvm,svc
  twinsphere compare *.csv --label outcome --scoring g_mean --repeats 3
  twinsphere compare visits.csv iris --groups patient_id --drop ticket
  twinsphere compare houses.csv auto-mpg --models svr,tsvr --scoring rmse
  twinsphere compare my-data/ --models mine.py:MyTwin,twsvm,svc \\
      --measures accuracy,auc,time --label-noise 0.1,0.2 --per-fold
"""

import argparse
from pathlib import Path
from typing import Any

from twinsphere.cli import options
from twinsphere.cli.catalogue import NAMES_HELP, fix_parameters, make_model, make_models
from twinsphere.cli.classes import read_class_weight, read_positive
from twinsphere.cli.console import say
from twinsphere.cli.files import is_source, read_sources
from twinsphere.cli.workers import start_workers
from twinsphere.evaluation.comparison import compare
from twinsphere.evaluation.curves import SCORE_MEASURES
from twinsphere.evaluation.measures import TIMES, measures_of, score_method
from twinsphere.evaluation.noise import Noise, compare_noise
from twinsphere.evaluation.searches import common_task
from twinsphere.evaluation.sources import target_for
from twinsphere.models.base.parameters import one_of
from twinsphere.report import REPORT_FILES, report_folders, write_report
from twinsphere.report.contents import Contents
from twinsphere.report.folder import check_folder

# The four plane models with the best mean ranks in chapter 30, and the SVM.
DEFAULT_MODELS = "hambsvm,itsvm,twsvm,lstsvm,svc"
MANY_ROWS = 2000
NOISES = {
    "label": "also run with these fractions of the training labels changed, as in 0.1,0.2",
    "feature": "also run with Gaussian noise of so many standard deviations on the training features",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "sources",
        nargs="*",
        metavar="FILE_OR_FOLDER_OR_DATASET",
        help="CSV, TSV, UCI, ARFF, KEEL or LIBSVM files, folders of them, or bundled data sets",
    )
    parser.add_argument(
        "--models",
        nargs="+",
        action="extend",
        metavar="NAME",
        help=f"{NAMES_HELP} (default: {DEFAULT_MODELS})",
    )
    options.add_reading(parser, per_file=True)
    parser.add_argument(
        "--out", type=Path, default="twinsphere-report", metavar="FOLDER", help="(default: twinsphere-report)"
    )
    options.add_tuning(parser, "what to tune and rank by (default: accuracy, or r2)")
    parser.add_argument(
        "--repeats",
        type=options.whole(1),
        default=1,
        metavar="N",
        help="runs, each on new folds (default: 1)",
    )
    parser.add_argument(
        "--positive",
        metavar="CLASS",
        help="of two classes the positive one, or minority (default: the later in sorted order)",
    )
    _add_paper(parser)
    options.add_alpha(parser)
    options.add_jobs(parser)
    parser.add_argument("--no-cache", action="store_true", help="neither reuse nor keep finished folds")


def _add_paper(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("for a paper")
    group.add_argument(
        "--measures",
        action="extend",
        type=lambda text: list(map(options.measure, text.split(","))),
        metavar="MEASURES",
        help="also print these, and give them tables and tests in section.tex, as in auc,g_mean,time",
    )
    group.add_argument("--per-fold", action="store_true", help="give the mean and deviation over the folds")
    group.add_argument(
        "--control",
        metavar="MODEL",
        help="the model that Wilcoxon's test compares with the others (default: the first)",
    )
    noise = group.add_mutually_exclusive_group()
    for kind, meaning in NOISES.items():
        noise.add_argument(f"--{kind}-noise", type=_levels, metavar="LEVELS", help=meaning)


def _levels(text: str) -> list[float]:
    try:
        words = [word.strip() for word in text.split(",")]
        return sorted(
            {0.0, *(float(word[:-1]) / 100 if word.endswith("%") else float(word) for word in words)}
        )
    except ValueError:
        raise argparse.ArgumentTypeError(f"must be numbers such as 0.1,0.2, not {text!r}") from None


def run(arguments: argparse.Namespace) -> None:
    # --models takes every word after it, files too.
    first, *others = arguments.models or [DEFAULT_MODELS]
    sources = arguments.sources + [word for word in others if is_source(word)]
    names = ",".join([first, *(word for word in others if not is_source(word))]).split(",")
    models = make_models(name for name in names if name.strip())
    fix_parameters(models.values(), arguments.set)
    target = target_for(common_task(models))
    # Whatever is wrong must show now, and not after hours of work.
    control = _control(arguments.control, models)
    _check_measures(arguments.measures or [], models)
    noise = "feature" if arguments.feature_noise else "label"
    levels = arguments.feature_noise or arguments.label_noise or []
    for level in levels:
        Noise(noise if target == "class" else "target", level)
    folders = report_folders(arguments.out, levels)
    outputs = [folder / name for folder in folders for name in REPORT_FILES]
    datasets = read_sources(sources, arguments, outputs, target)
    class_weight = read_class_weight(arguments.class_weight, datasets.values())
    positive = read_positive(arguments.positive, datasets)
    for folder in folders:
        check_folder(folder, REPORT_FILES)
    for name, data in datasets.items():
        kind = "a numeric target" if target == "number" else f"{len(set(data.y))} classes"
        say(f"{name}: {len(data.y):,} rows, {data.X.shape[1]:,} features, {kind}. " + " ".join(data.notes))
    if not arguments.no_tune and any(len(data.y) > MANY_ROWS for data in datasets.values()):
        say("Tuning on thousands of rows is slow. --set n_landmarks=300 or --no-tune is quicker.")

    result = resumable_compare(
        models,
        datasets,
        cv=arguments.folds,
        repeats=arguments.repeats,
        scoring=arguments.scoring,
        class_weight=class_weight,
        positive=positive,
        per_fold=arguments.per_fold,
        tune=not arguments.no_tune,
        prune=arguments.prune,
        random_state=arguments.seed,
        n_jobs=arguments.jobs,
        cache=None if arguments.no_cache else arguments.out / "cache",
        **({"levels": levels, "noise": noise} if levels else {}),
    )
    for own in _comparisons(result) if arguments.set else ():
        own.protocol.append(f"Fixed in the models that have them: {', '.join(arguments.set)}.")
    measures = arguments.measures or ["fit_seconds"]
    write_report(result, arguments.out, arguments.alpha, measures=measures, control=control)

    contents = Contents(_comparisons(result)[0], arguments.alpha, tuple(arguments.measures or ()), control)
    parts = [contents.result.summary(arguments.alpha), *list(contents.tables.values())[1:]]
    parts += [contents.wilcoxon(contents.result.scoring)] if control else []
    parts += map(result.table, contents.scores) if levels else []
    print(*filter(None, parts), sep="\n\n", flush=True)
    for level, own in zip(levels[1:], _comparisons(result)[1:]):
        for problem in own.problems():
            say(f"With {noise} noise of {level:g}: {problem}")
    say(f"The report is {arguments.out / 'report.html'}, and in LaTeX {arguments.out / 'experiments.tex'}")


def _control(word: str | None, models: dict[str, Any]) -> str | None:
    """The model's name in the tables, from that name or from the one in --models."""
    if word is None or word in models:
        return word
    alike = [name for name in models if name.casefold() == word.casefold()]
    one_of(*models).check("--control", name := alike[0] if alike else make_model(word)[0])
    return name


def _check_measures(measures: list[str], models: dict[str, Any]) -> None:
    for measure in measures:
        one_of(*measures_of(common_task(models)), *TIMES).check("each of --measures", measure)
        if measure in SCORE_MEASURES and not any(map(score_method, models.values())):
            raise ValueError(f"{measure} needs scores, and these models give only labels")


def _comparisons(result: Any) -> list[Any]:
    return list(result.comparisons.values()) if hasattr(result, "comparisons") else [result]


def resumable_compare(models: Any, datasets: Any, **settings: Any) -> Any:
    """`compare`, or with `levels` `compare_noise`, with a note on what was reused or kept.

    It is an error if nothing could be scored.
    """
    run_all: Any = compare_noise if "levels" in settings else compare
    try:
        start_workers(settings["n_jobs"])
        result = run_all(models, datasets, **settings)
    except KeyboardInterrupt:
        advice = "Run the same command again to continue." if settings.get("cache") else ""
        raise KeyboardInterrupt(advice) from None
    if not (first := _comparisons(result)[0]).records:
        raise ValueError(f"no model could be scored. {first.problems()[0]}")
    if n_cached := sum(own.n_cached for own in _comparisons(result)):
        say(f"Reused {n_cached} finished folds from {settings['cache']}")
    return result
