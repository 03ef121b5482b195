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


def leads_by_table(datasets: Sequence[str]) -> Interval:
    """MPMMFC's lead over the better of its two baselines, by table and data set."""
    resolution = np.array([resolutions(table, datasets) for table in BASELINES])[..., None]
    return paired([leads_in(table, datasets) for table in BASELINES], resolution).least(2)


def claims() -> dict[str, Claim]:
    """All the paper's claims."""
    banana, behind = stored_rows("magnetic-pole", "banana"), ["blood", "seeds"]
    (support,) = values_of(banana, "n_support", ["banana"], ["MPMMFC", *BASELINES["two-class"]])
    # The paper names these sets for its two tables together. So on each, the better table counts.
    seven, two = (leads_by_table(names).most(0).least() for names in (SEVEN_SETS, ["iris", "pima"]))
    either_table = (
        "Its lead in g-mean over the better baseline, in points, on the data set where it is smallest "
        "(for each data set, the table with the larger lead counts)"
    )
    return {
        "support vectors": Claim(
            "On a banana-shaped data set, MPMMFC has fewer support vectors than the C-SVM and the ν-SVM",
            "How many fewer it has than the baseline with the smaller number",
            paired(support[1:] - support[0], 1).least(),
            0,
            "Fewer support vectors?",
        ),
        "seven sets": Claim(
            "MPMMFC is clearly better than its baselines on breast, liver, glass, balance-scale, monks, "
            "spectf and heart, in the two-class or the one-class table",
            either_table,
            seven,
            0,
            "The two tables together",
        ),
        "about equal": Claim(
            "MPMMFC is about equal to its baselines on iris and pima, in the two-class or the one-class "
            "table",
            either_table,
            two,
            SIMILAR,
            "The two tables together",
        ),
        "behind": Claim(
            "For two classes, MPMMFC is only a little behind the ν-SVM on blood and the wheat seeds",
            "Its lead in g-mean, in points, on the data set where it is smaller",
            paired(leads_in("two-class", behind)[:, 1], resolutions("two-class", behind)).least(),
            A_LITTLE_BEHIND,
            "Two classes",
        ),
        "novelty": Claim(
            "In one-class tasks, MPMMFC is better than or similar to SSLM and the one-class SVM",
            f"Its lead in g-mean over the better of the two, averaged over {len(SETS)} data sets, in points",
            paired(
                leads_in("one-class", SETS).mean(axis=0), resolutions("one-class", SETS).max() / len(SETS)
            ).least(),
            SIMILAR,
            "Novelty detection with a few anomalies",
        ),
    }
