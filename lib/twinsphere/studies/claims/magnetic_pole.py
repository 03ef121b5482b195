"""The claims of the magnetic-pole classifier's paper. We have its data sets, so the pairs are the repeats."""

from collections.abc import Sequence

import numpy as np

from twinsphere.arrays import Matrix, Vector
from twinsphere.studies import stored_rows
from twinsphere.studies.claims.rule import (
    A_LITTLE_BEHIND,
    SIMILAR,
    Claim,
    Interval,
    leads,
    one_example,
    paired,
    values_of,
)
from twinsphere.studies.magnetic_pole import SETS, few_anomalies, halves, one_against_rest

SEVEN_SETS = SETS[:7]
BASELINES = {"two-class": ("C-SVM", "nu-SVM"), "one-class": ("SSLM", "OCSVM")}
SPLITS = {"two-class": halves, "one-class": few_anomalies}


def leads_in(table: str, datasets: Sequence[str]) -> Matrix:
    """MPMMFC's lead in g-mean, by data set, baseline and repeat."""
    return leads(stored_rows("magnetic-pole", table), "g_mean", datasets, "MPMMFC", BASELINES[table])


def resolutions(table: str, datasets: Sequence[str]) -> Vector:
    """For each data set, the points of g-mean that one test example is worth."""
    tasks = map(one_against_rest, datasets)
    return np.array([one_example(data.y[SPLITS[table](data, 0)[0][1]], "g_mean") for data in tasks])


def lead_in_its_better_table(datasets: Sequence[str]) -> Interval:
    """The paper names these sets for its two tables together. So on each, the better table counts."""
    resolution = np.array([resolutions(table, datasets) for table in BASELINES])[..., None]
    return paired([leads_in(table, datasets) for table in BASELINES], resolution).least(2).most(0).least()


def claims() -> dict[str, Claim]:
    """All the paper's claims."""
    banana, behind = stored_rows("magnetic-pole", "banana"), ["blood", "seeds"]
    (support,) = values_of(banana, "n_support", ["banana"], ["MPMMFC", *BASELINES["two-class"]])
    either_table = "Its smallest lead in g-mean, in the table that favours it on each data set, in points"
    return {
        "support vectors": Claim(
            "On a banana-shaped data set, MPMMFC has fewer support vectors than the C-SVM and the ν-SVM",
            "How many fewer than the sparser of the two",
            paired(support[1:] - support[0], 1).least(),
            0,
            "Fewer support vectors?",
        ),
        "seven sets": Claim(
            "It is clearly better than its baselines on breast, liver, glass, balance-scale, monks, spectf "
            "and heart, in its two-class or its one-class table",
            either_table,
            lead_in_its_better_table(SEVEN_SETS),
            0,
            "The two tables together",
        ),
        "level": Claim(
            "It is about equal to them on iris and pima",
            either_table,
            lead_in_its_better_table(["iris", "pima"]),
            SIMILAR,
            "The two tables together",
        ),
        "behind": Claim(
            "It is only a little behind the ν-SVM on blood and the wheat seeds",
            "The smaller of its two leads in g-mean, in points",
            paired(leads_in("two-class", behind)[:, 1], resolutions("two-class", behind)).least(),
            A_LITTLE_BEHIND,
            "Two classes",
        ),
        "novelty": Claim(
            "In one-class tasks it is better than or similar to SSLM and the one-class SVM",
            "The smaller of its two mean leads in g-mean, in points",
            paired(
                leads_in("one-class", SETS).mean(axis=0), resolutions("one-class", SETS).max() / len(SETS)
            ).least(),
            SIMILAR,
            "Novelty detection with a few anomalies",
        ),
    }
