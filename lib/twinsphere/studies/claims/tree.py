"""The claims of the papers on the tree of SVMs and on the least-squares spheres.

Each is judged by its mean over the data sets. We have the tree's data sets, so its pairs are the repeats.
For the spheres the pairs are our data sets.
"""

from collections.abc import Sequence

import numpy as np

from twinsphere import load_dataset
from twinsphere.arrays import Matrix
from twinsphere.studies import stored_rows
from twinsphere.studies.claims.rule import Claim, leads, one_example, paired, values_of
from twinsphere.studies.tree import DATASETS, SPHERE_DATASETS

BASELINES = ("OVO", "OVR")


def log_speed_ups(cost: str, model: str, baselines: Sequence[str]) -> Matrix:
    """The logarithm of a baseline's cost over the model's, by data set, baseline and repeat."""
    costs = np.log(values_of(stored_rows("tree", "times"), cost, DATASETS, [model, *baselines]))
    return costs[:, 1:] - costs[:, :1]


def claims() -> dict[str, Claim]:
    """Two claims of each paper."""
    tree = leads(stored_rows("tree", "schemes"), "accuracy", DATASETS, "tree", BASELINES)
    spheres = leads(stored_rows("tree", "spheres"), "accuracy", SPHERE_DATASETS, "LSHS", ["HSMC"])
    # Glass is tested whole, and one of its examples is worth more than one of the other sets'.
    resolution = one_example(load_dataset("glass").y) / len(DATASETS)
    speed_ups = [
        log_speed_ups(cost, "tree", BASELINES).mean(axis=0) for cost in ("fit_seconds", "predict_seconds")
    ]
    return {
        "tree accuracy": Claim(
            "The tree of SVMs is somewhat more accurate than one-versus-one and one-versus-rest",
            "Its mean lead on the paper's four data sets over the more accurate of the two, in points",
            paired(tree.mean(axis=0), resolution).least(),
            0,
            "Is the tree more accurate?",
        ),
        "tree speed": Claim(
            "The tree of SVMs is faster than one-versus-one and one-versus-rest",
            "How many times as fast as the faster of the two, on average over the four data sets, "
            "in training or in prediction, whichever is better for the tree",
            paired(speed_ups).least(1).most().apply(np.exp),
            1,
            "Is the tree faster?",
        ),
        "sphere accuracy": Claim(
            "The least-squares spheres (LSHS-MCSVM) are more accurate than enclosing spheres (HSMC-SVM)",
            "Their mean lead on seven data sets, in points",
            paired(spheres.mean(axis=(1, 2))),
            0,
            "Are the least-squares spheres more accurate?",
        ),
        "sphere speed": Claim(
            "The least-squares spheres train faster than enclosing spheres",
            "How many times as fast, on average over four data sets, when both use the paper's solver, SMO",
            paired(log_speed_ups("fit_seconds", "LSHS by SMO", ["HSMC by SMO"]).mean(axis=(1, 2))).apply(
                np.exp
            ),
            1,
            "Are the least-squares spheres faster?",
        ),
    }
