"""The claims of the robust twin's paper.

We chose six of the 17 data sets, so the pairs are the data sets, unless a claim names one. Several
sets are made from the same rows, and these count as one pair.
"""

import re
from collections.abc import Sequence

import numpy as np

from twinsphere import load_dataset
from twinsphere.arrays import Matrix
from twinsphere.evaluation.statistics.friedman import rank_rows
from twinsphere.studies import Row, stored_rows
from twinsphere.studies.claims.rule import Claim, Interval, by_source, leads, one_example, paired, values_of
from twinsphere.studies.robust_twin import KERNELS, LEVELS, NOISE_SETS, NOISES, PAPERS_MODELS, SETS, halves

*BASELINES, ROBUST = PAPERS_MODELS
CLAIMED_WINS = {"linear": 12, "rbf": 13}
CLAIMED_LEADS = {"TWSVM": 4.3, "LSTSVM": 4.78, "LSTPMSVM": 1.8, "ULSTPMSVM": 0.87}
CRITICAL_DIFFERENCE = 1.48
WITHOUT_NOISE = "Which model is best without noise?"


def resolution(dataset: str) -> float:
    """The points of accuracy that one test example is worth."""
    data = load_dataset(dataset)
    return one_example(data.y[halves(data, 0)[0][1]])


def clean_rows() -> list[Row]:
    """The stored results without noise, with each accuracy as a whole number of test examples.

    The file keeps six digits, which would separate two means that are tied, and so change their ranks.
    """
    step = {name: resolution(name) / 100 for name in SETS}
    return [
        row | {"accuracy": round(row["accuracy"] / step[row["dataset"]]) * step[row["dataset"]]}
        for row in stored_rows("robust-twin", "clean")
    ]


def over_sources(differences: Matrix, sets: Sequence[str] = SETS) -> Interval:
    """`paired`, for differences whose last axis has these data sets. All the ecoli sets are one source."""
    return paired(by_source(differences, [re.split("[^a-z]", name)[0] for name in sets]))


def main_table(clean: Sequence[Row]) -> dict[str, Claim]:
    """What the paper says of its five models on all the data sets, without noise."""
    found = {}
    lead = {kernel: leads(clean, "accuracy", SETS, ROBUST, BASELINES, kernel=kernel) for kernel in KERNELS}
    for kernel, name in zip(KERNELS, ["linear", "Gaussian"]):
        # The paper has one split, so each of ours is counted alone. A tie counts for the paper.
        share_of_wins = (lead[kernel] >= 0).all(axis=1).mean(axis=1)
        found[f"wins, {kernel}"] = Claim(
            f"With the {name} kernel, RFLSTPMSVM is the most accurate of five twin SVMs on "
            f"{CLAIMED_WINS[kernel]} of 17 data sets",
            "The number of data sets on which it is best or tied for best, as a mean over the splits",
            over_sources(len(SETS) * share_of_wins),
            CLAIMED_WINS[kernel],
            WITHOUT_NOISE,
        )
    for column, (baseline, claimed) in enumerate(CLAIMED_LEADS.items()):
        found[baseline] = Claim(
            f"With the Gaussian kernel, RFLSTPMSVM's mean accuracy is {claimed} points above {baseline}'s",
            "Its mean lead on 17 data sets, in points",
            over_sources(lead["rbf"][:, column].mean(axis=1)),
            claimed,
            WITHOUT_NOISE,
        )
    ranks = rank_rows(values_of(clean, "accuracy", SETS, PAPERS_MODELS, kernel="rbf").mean(axis=2)).T
    found["ranks"] = Claim(
        "With the Gaussian kernel, RFLSTPMSVM is significantly better than TWSVM, LSTSVM and LSTPMSVM, "
        "by Nemenyi's test",
        "Its smallest lead in mean rank, which must reach the test's critical difference",
        over_sources(ranks[:3] - ranks[-1]).least(),
        CRITICAL_DIFFERENCE,
        "Are the differences significant?",
    )
    return found


def claims() -> dict[str, Claim]:
    """All the paper's claims."""
    clean, noisy, peak = clean_rows(), stored_rows("robust-twin", "noise"), stored_rows("robust-twin", "peak")
    # The axes are the noise and the kernel together, the level, the data set, the baseline and the repeat.
    under_noise = np.array(
        [
            [
                leads(
                    noisy, "accuracy", NOISE_SETS, ROBUST, BASELINES, noise=noise, kernel=kernel, level=level
                )
                for level in LEVELS
            ]
            for noise in NOISES
            for kernel in KERNELS
        ]
    )
    others = [name for name in PAPERS_MODELS if name != "LSTPMSVM"]
    on_pima = [leads(clean, "accuracy", ["pima"], "LSTPMSVM", others, kernel=kernel)[0] for kernel in KERNELS]
    return main_table(clean) | {
        "noise": Claim(
            "With 5 to 20% of noise, RFLSTPMSVM is more accurate than the other four twin SVMs",
            "Its smallest lead in points, as a mean over 13 data sets and four amounts of noise, with the "
            "kernel and the kind of noise (label or feature) that favour it",
            over_sources(under_noise.mean(axis=(1, 4)).swapaxes(1, 2), NOISE_SETS).least(1).most(),
            0,
            "Is it robust to noise?",
        ),
        "pima": Claim(
            "On pima, LSTPMSVM is the most accurate of the five twin SVMs",
            "Its smallest lead, with the kernel that favours it, in points",
            paired(on_pima, resolution("pima")).least(1).most(),
            0,
            WITHOUT_NOISE,
        ),
        "glass4": Claim(
            "On glass4, the accuracy of RFLSTPMSVM reaches 96.3% at the best point of its grid",
            "The best test accuracy over C and the kernel width, in percent, as a mean over the splits",
            paired([100 * row["accuracy"] for row in peak], resolution("glass4")),
            96.2963,
            "Which hyperparameters matter?",
        ),
    }
