"""The tree of SVMs against the usual schemes, and the two sphere classifiers (chapter 21)."""

import timeit
from functools import partial
from typing import Any

import numpy as np

from twinsphere import HSMCSVM, LSHSMCSVM, SVC, GridSearch, OneVsOne, OneVsRest, TreeSVM, load_dataset
from twinsphere.arrays import Labels, Matrix
from twinsphere.data import Dataset
from twinsphere.evaluation.folds import resolve_folds
from twinsphere.evaluation.scaling import Standardizer
from twinsphere.evaluation.sources import Folds
from twinsphere.kernels import scale_sigma
from twinsphere.primal import Solver
from twinsphere.studies.results import Row
from twinsphere.studies.running import Part, Runner, show_means, show_scores

DATASETS = ["glass", "optdigits", "satimage", "letter"]
SPHERE_DATASETS = ["iris", "wine", "breast", *DATASETS]
SCHEMES = {"tree": TreeSVM, "OVO": OneVsOne, "OVR": OneVsRest}

REPEATS = 5

# For the costs, all models share a multiple of the default width, and the SVMs share a C. These are the
# values that OVO chooses on the first split, except for C on glass, where it chooses 512.
CHOSEN = {"glass": (2.0, 64.0), "optdigits": (2.0, 8.0), "satimage": (0.5, 8.0), "letter": (0.5, 8.0)}


def splits(data: Dataset, repeat: int) -> Folds:
    """Five folds of a small set. Of a large one, a single split that tests on a quarter of the rows."""
    if len(data.y) < 1000:
        return resolve_folds(5, data.y, repeat)
    return resolve_folds(4, data.y, repeat)[:1]


def svm_grid(X: Matrix, y: Labels) -> dict[str, list[float]]:
    """Three widths around the default one, and four penalties."""
    return {"model__sigma": [scale_sigma(X) * f for f in (1, 2, 1 / 2)], "model__C": [8.0, 1.0, 64.0, 512.0]}


def sphere_grid(name: str, values: list[float], X: Matrix, y: Labels) -> dict[str, list[float]]:
    """Twelve points too: four widths, since spheres need narrower ones, and three values of a parameter."""
    return {"sigma": [scale_sigma(X) * f for f in (1, 2, 1 / 2, 1 / 4)], name: values}


SEARCHES = {name: GridSearch(scheme(SVC(n_landmarks=None)), svm_grid) for name, scheme in SCHEMES.items()}
SPHERE_SEARCHES = {
    "HSMC": GridSearch(
        HSMCSVM(rule="difference", n_landmarks=None), partial(sphere_grid, "nu", [0.1, 0.02, 0.5])
    ),
    "LSHS": GridSearch(
        LSHSMCSVM(rule="difference", n_landmarks=None), partial(sphere_grid, "C", [1.0, 1 / 16, 16.0])
    ),
    "OVO": SEARCHES["OVO"],
}


def tuned_scores(runner: Runner, searches: dict[str, GridSearch], datasets: list[str]) -> list[Row]:
    """Nested scores. Two inner folds keep the search on 15,000 letters affordable."""
    return runner.scores(searches, datasets, cv=splits, inner_cv=2, prune=True, repeats=_repeats(runner))


def _repeats(runner: Runner) -> int:
    return 1 if runner.quick else REPEATS


def _datasets(runner: Runner, full: list[str]) -> list[str]:
    return ["glass", "satimage"] if runner.quick else full


def schemes(runner: Runner) -> list[Row]:
    """The tree, compared with one-versus-one and one-versus-rest."""
    return tuned_scores(runner, SEARCHES, _datasets(runner, DATASETS))


def spheres(runner: Runner) -> list[Row]:
    """The two sphere classifiers, with the SVM for scale."""
    return tuned_scores(runner, SPHERE_SEARCHES, _datasets(runner, SPHERE_DATASETS))


class HSMCSVMBySMO(HSMCSVM):
    """The enclosing spheres, with the solver and the tolerance that the least-squares spheres' paper uses."""

    @property
    def qp_solver(self) -> Solver:
        return LSHSMCSVM(solver="smo").qp_solver


def chosen_models(dataset: str, X: Matrix) -> dict[str, Any]:
    """The models whose costs are measured on these scaled rows. The spheres keep their default ν and C."""
    factor, C = CHOSEN[dataset]
    shared: dict[str, Any] = {"sigma": factor * scale_sigma(X), "n_landmarks": None}
    return {name: scheme(SVC(C=C, **shared)) for name, scheme in SCHEMES.items()} | {
        "HSMC": HSMCSVM(rule="difference", **shared),
        "LSHS": LSHSMCSVM(rule="difference", **shared),
        "HSMC by SMO": HSMCSVMBySMO(rule="difference", **shared),
        "LSHS by SMO": LSHSMCSVM(rule="difference", solver="smo", **shared),
    }


def kernel_values(model: Any, X: Matrix) -> float:
    """The mean number of kernel values that it takes to label a row of X."""
    if not isinstance(model, TreeSVM):
        return float(len(model.basis_))
    predicted, sizes = np.searchsorted(model.classes_, model.predict(X)), (model.dual_coef_ != 0).sum(axis=1)

    def reaching(place: int) -> float:
        """The fraction of the rows that come to a node or a leaf."""
        return float(
            np.mean(predicted == -1 - place) if place < 0 else sum(map(reaching, model.children_[place]))
        )

    return float(sum(reaching(node) * size for node, size in enumerate(sizes)))


def costs_of(dataset: str, repeat: int) -> list[Row]:
    """What fitting and predicting cost each model on one split. A small set gets the least of five times."""
    data = load_dataset(dataset)
    train, test = splits(data, repeat)[0]
    scaler = Standardizer().fit(data.X[train])
    X, X_test = scaler.transform(data.X[train]), scaler.transform(data.X[test])

    def seconds(method: Any, *arguments: Any) -> float:
        return min(timeit.repeat(partial(method, *arguments), number=1, repeat=5 if len(X) < 1000 else 1))

    return [
        {"dataset": dataset, "model": name, "repeat": repeat}
        | {"fit_seconds": seconds(model.fit, X, data.y[train])}
        | {"predict_seconds": seconds(model.predict, X_test)}
        | {"kernel_values": round(kernel_values(model, X_test), 1)}
        | {"accuracy": model.score(X_test, data.y[test])}
        for name, model in chosen_models(dataset, X).items()
    ]


def times(runner: Runner) -> list[Row]:
    """The costs on every data set: in one process, and never cached."""
    names, repeats = _datasets(runner, DATASETS), range(_repeats(runner))
    return [row for dataset in names for repeat in repeats for row in costs_of(dataset, repeat)]


COSTS = {
    "fit_seconds": "Seconds to fit",
    "predict_seconds": "Seconds to predict",
    "kernel_values": "Kernel values per prediction",
}
show_accuracy = partial(show_scores, measures=("accuracy", "g_mean"))
PARTS = {
    "schemes": Part(schemes, show_accuracy),
    "spheres": Part(spheres, show_accuracy),
    "times": Part(times, partial(show_means, columns=COSTS)),
}
