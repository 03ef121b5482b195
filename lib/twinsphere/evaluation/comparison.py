"""Compare models over several data sets, by nested cross-validation on the same folds (chapter 17)."""

import os
from collections import defaultdict
from collections.abc import Mapping
from itertools import product
from typing import Any

import numpy as np

from twinsphere.data import Dataset
from twinsphere.evaluation.cache import Cache
from twinsphere.evaluation.comparison_result import Cell, Comparison, Failure
from twinsphere.evaluation.measures import by_name, measures_of
from twinsphere.evaluation.parallel import run_trials
from twinsphere.evaluation.predictions import Predictions, collect, fold_records
from twinsphere.evaluation.protocol import describe_class_weights, describe_folds, describe_tuning
from twinsphere.evaluation.searches import (
    as_searches,
    common_task,
    has_own_search,
    is_tuned,
    named_models,
    tuning_in_words,
)
from twinsphere.evaluation.sources import gather_datasets, outer_folds
from twinsphere.evaluation.trial import Alteration, Trial, TrialResult
from twinsphere.evaluation.verdicts import describe_warnings
from twinsphere.evaluation.weighted_data import weights_of
from twinsphere.evaluation.weighting import check_labels, for_dataset, positive_classes, resolve_class_weight
from twinsphere.models.base.parameters import BOOLEAN, CALLABLE, NONE, one_of, whole
from twinsphere.sparse import is_sparse


def compare(
    models: Any,
    datasets: Any,
    *,
    cv: Any = 5,
    label: Any = None,
    drop: Any = None,
    keep: Any = None,
    groups: Any = None,
    sample_weight: Any = None,
    class_weight: Any = "auto",
    positive: Any = None,
    repeats: int = 1,
    scoring: Any = None,
    per_fold: bool = False,
    tune: bool = True,
    grids: Mapping[str, Any] | None = None,
    inner_cv: int = 5,
    prune: bool = True,
    standardize: bool = True,
    alter: Alteration | None = None,
    estimate: str = "nested",
    random_state: int = 0,
    n_jobs: int | None = None,
    cache: str | os.PathLike[str] | None = None,
    progress: bool = True,
) -> Comparison:
    """Score every model on every data set, with the same outer folds for all.

    Imputation, scaling and tuning see only the training rows of each fold. A model that fails on a data set
    is listed in the result's `failures`, and the others continue.

    Args:
        models: A dict from names to models, or a list. They are all classifiers or all regressors, which
            decides how a file's target is read. This library's are tuned on their default grids, and
            scikit-learn's only if given a grid. A `GridSearch(model, grid)` gives one; the settings that it
            leaves at their defaults follow the comparison's.
        datasets: A list, or a dict by name, of bundled names, paths, data frames, `Dataset`s or (X, y) pairs.
        cv: A number of folds, stratified if there are classes; a list of (train, test) row numbers; a
            splitter object; or a function of (dataset, repeat) that returns one of these.
        label: For files, as in `read_table`: one column for all of them, or a dict by data set name.
        drop: Columns to leave out of the files, likewise.
        keep: Columns of the files to use as features, likewise.
        groups: A column of the files, likewise; or an array with the group of each row, such as its patient.
            No outer or inner fold splits a group. By default a `Dataset`'s own `groups` are used.
        sample_weight: A column of the files, or an array, as for `groups`. It weighs each row in the fits,
            the tuning and the measures.
        class_weight: "balanced", a dict by label, or None. Every model that takes class weights gets these,
            unless you gave it its own. "auto" is "balanced" if `scoring` names a measure other than accuracy.
        positive: In data sets of two classes, the positive one: a label, "minority", or a dict of these by
            data set name. By default the later label in sorted order.
        repeats: How often to run the cross-validation. Repeat r has the seed `random_state + r`.
        scoring: The measure for tuning and ranking, as in `GridSearch`. None is accuracy, or R².
        per_fold: Report the mean ± standard deviation over the folds, and do not pool their predictions.
        tune: False fits every model as it stands, whatever grid it has.
        grids: Grids by model name. Each is a dict of lists, or a function of the scaled training (X, y)
            that returns one. An empty dict leaves that model untuned.
        inner_cv: The number of folds on which a model is tuned.
        prune: In a nested estimate, drop the worse points after each inner fold, as in `GridSearch`.
        standardize: Impute missing values and scale the features.
        alter: A function of (X, y, rng) that returns other training rows (X, y) for a fold, such as a
            `Noise`. It may change its arguments. Every model gets the same random numbers.
        estimate: "nested"; or "optimistic", which takes the point of the grid that scores best on the
            outer folds themselves, as many papers do; or "both".
        random_state: The seed of the folds and of `alter`.
        n_jobs: The number of processes; −1 is one per core. None is 1, unless a surrounding
            `joblib.parallel_config` says otherwise.
        cache: A folder that keeps finished folds. They are reused only if the data, the settings and
            the code are all unchanged.
        progress: Show a progress bar in a terminal or a notebook, once a second has passed.
    """
    task = common_task(named := named_models(models))
    has_classes = task != "regression"
    scoring = measures_of(task)[0] if scoring is None else by_name(scoring)
    (one_of(*measures_of(task)) | CALLABLE).check("scoring", scoring)
    class_weight = resolve_class_weight(class_weight, scoring, task)
    one_of("nested", "optimistic", "both").check("estimate", estimate)
    whole(1).check("repeats", repeats)
    whole(2).check("inner_cv", inner_cv)
    whole(0).check("random_state", random_state)
    for name, flag in {
        "tune": tune,
        "prune": prune,
        "standardize": standardize,
        "per_fold": per_fold,
    }.items():
        BOOLEAN.check(name, flag)
    (CALLABLE | NONE).check("alter", alter)
    settings = {"cv": inner_cv, "scoring": scoring, "standardize": standardize, "random_state": random_state}
    searches = as_searches(named, grids, tune, settings | {"prune": prune})
    columns = {"label": label, "drop": drop, "keep": keep, "groups": groups, "sample_weight": sample_weight}
    gathered = gather_datasets(datasets, task, **columns)
    data, folds, cautions = outer_folds(gathered, cv, repeats, random_state, has_classes)
    check_labels("class_weight", class_weight if isinstance(class_weight, Mapping) else (), data.values())
    positives = positive_classes(data if has_classes else {}, positive)
    estimates = ("nested", "optimistic") if estimate == "both" else (estimate,)

    places, trials = [], []
    for name, model in product(data, searches):
        search = for_dataset(searches[model], data[name], class_weight, positives.get(name))
        rows = data[name].X, data[name].y, data[name].groups, weights_of(data[name])
        for kind, repeat in product(estimates, range(repeats)):
            # The optimistic choice needs all the folds at once. Otherwise each fold is a piece of work.
            splits, optimistic = folds[name][repeat], kind == "optimistic" and is_tuned(search)
            for first, part in enumerate([splits] if optimistic else [[split] for split in splits]):
                places.append(((name, model, kind), repeat))
                trials.append(Trial(search, *rows, part, first, optimistic, alter, random_state + repeat))
    results, n_cached = run_trials(trials, n_jobs, None if cache is None else Cache(cache), progress)

    by_cell: dict[Cell, list[tuple[int, TrialResult]]] = defaultdict(list)
    for (cell, repeat), result in zip(places, results):
        by_cell[cell].append((repeat, result))
    records, searched, failures, kept = [], {}, [], defaultdict[Cell, list[Predictions]](list)
    warned: dict[tuple[str, str], list[str]] = defaultdict(list)
    for cell, done in by_cell.items():
        if errors := [result.error for _, result in done if result.error is not None]:
            failures.append(Failure(*cell, errors[0]))
            continue
        searched[cell] = [fold.grid for _, result in done for fold in result.folds]
        for repeat, splits in enumerate(folds[name := cell[0]]):
            own = [fold for number, result in done if number == repeat for fold in result.folds]
            kept[cell].append(collect(own, splits, data[name], has_classes, positives.get(name)))
            place = dict(zip(("dataset", "model", "estimate", "repeat"), (*cell, repeat)))
            records += [place | record for record in fold_records(own, kept[cell][-1], measures_of(task))]
        warned[cell[:2]] += [message for _, result in done for message in result.warnings]
    cautions += describe_warnings(warned)

    grouped = ", ".join(name for name in data if data[name].groups is not None)
    weighted = ", ".join(name for name in data if weights_of(data[name]) is not None)
    scales = any(search.scales for search in searches.values())
    sparse = ", ".join(name for name in data if scales and is_sparse(data[name].X))
    for name in searches if grouped else ():
        if has_own_search(searches[name]):
            cautions.append(f"{name} tunes itself on folds that ignore the groups. Its test folds keep them.")
    if per_fold and has_classes and (lacking := [n for n in data if _lacks_a_class(data[n], folds[n])]):
        cautions.append(
            f"Some test folds lack a class, which distorts the mean over the folds of every measure but "
            f"accuracy: {', '.join(lacking)}."
        )
    altered = getattr(alter, "description", "The training rows were altered")
    protocol = [
        describe_folds(cv, repeats, random_state, has_classes),
        *([f"{altered}. The test rows were not changed."] if alter else []),
        *([f"No group was split between training and test rows: {grouped}."] if grouped else []),
        *([f"Sample weights were used in the fits and in the measures: {weighted}."] if weighted else []),
        *(describe_class_weights(searches, class_weight) if has_classes else []),
        *describe_tuning(searches, estimates),
        *(
            [f"Sparse rows were not centred, and only columns beyond ±1 were scaled: {sparse}."]
            if sparse
            else []
        ),
    ]
    tuning = {name: tuning_in_words(search) for name, search in searches.items()}
    found = records, dict(kept), searched, failures, cautions, protocol
    return Comparison(data, tuning, task, scoring, estimates, *found, repeats, per_fold, n_cached)


def _lacks_a_class(data: Dataset, repeats: list[Any]) -> bool:
    n_classes = len(np.unique(data.y))
    return any(len(np.unique(data.y[test])) < n_classes for splits in repeats for _, test in splits)
