"""The claims of HA-MBSVM's paper. We have its data sets, so the pairs are the repeats."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from twinsphere import load_dataset
from twinsphere.arrays import Labels, Matrix
from twinsphere.studies import stored_rows
from twinsphere.studies.claims.rule import SIMILAR, Claim, Interval, leads, one_example, paired, values_of
from twinsphere.studies.ha_mbsvm import (
    BASELINES,
    CONTROLS,
    DATASETS,
    EXACT,
    FLIES,
    FOUR_MEASURES,
    THRESHOLDS,
    WIDTHS,
)

BUT_DERMATOLOGY = [name for name in DATASETS if name != "dermatology"]
# The paper does not say whether it scaled the features, so both are tried.
SCALINGS = {"standardised": ("scores", FLIES), "unscaled": ("unscaled", EXACT)}


@cache
def labels_of(dataset: str) -> Labels:
    """The labels that one repeat tests: all of them."""
    return load_dataset(dataset).y


def resolutions(datasets: Sequence[str], measures: Sequence[str] = ("accuracy",)) -> Matrix:
    """The worth of one example, by data set and measure."""
    return np.array([[one_example(labels_of(name), measure) for measure in measures] for name in datasets])


def main_scores(datasets: Sequence[str], baselines: Sequence[str], measures: Sequence[str]) -> Matrix:
    """Percentages by scaling, measure, data set, model and repeat. The first model is HA-MBSVM."""
    tables = [(stored_rows("ha-mbsvm", part), [model, *baselines]) for part, model in SCALINGS.values()]
    return 100 * np.array(
        [
            [values_of(rows, measure, datasets, models, estimate="optimistic") for measure in measures]
            for rows, models in tables
        ]
    )


def main_leads(datasets: Sequence[str], baselines: Sequence[str], measures: Sequence[str]) -> Interval:
    """HA-MBSVM's leads in the main table, by scaling, measure, data set and baseline."""
    scores = main_scores(datasets, baselines, measures)
    return paired(scores[..., :1, :] - scores[..., 1:, :], resolutions(datasets, measures).T[..., None])


def smallest_lead(datasets: Sequence[str], baselines: Sequence[str], measures: Sequence[str]) -> Interval:
    """The smallest of those leads, under the scaling that suits HA-MBSVM best."""
    return main_leads(datasets, baselines, measures).least((1, 2, 3)).most()


def main_table() -> dict[str, Claim]:
    """What the paper says of HA-MBSVM and its three baselines."""
    section, tae = "Four claims about the main table", main_scores(["tae"], BASELINES, FOUR_MEASURES)[:, :, 0]
    ours, baselines = tae[:, :, :1], tae[:, :, 1:]
    gains = paired(
        100 * (ours / baselines - 1), 100 * one_example(labels_of("tae")) / baselines.mean(axis=-1)
    )
    return {
        "nearly best": Claim(
            "On iris, wine, zoo, tae and lymph, HA-MBSVM is the best or nearly the best of four models. The "
            "others are MBSVM and the one-versus-one and one-versus-rest SVMs",
            "Its smallest lead in accuracy, in points",
            smallest_lead(BUT_DERMATOLOGY, BASELINES, ["accuracy"]),
            SIMILAR,
            section,
        ),
        "best": Claim(
            "On iris and tae, HA-MBSVM is the best of the four in accuracy, precision, recall and F1",
            "Its smallest lead, in points",
            smallest_lead(["iris", "tae"], BASELINES, FOUR_MEASURES),
            0,
            section,
        ),
        "tae": Claim(
            "On tae, HA-MBSVM is 17.5 to 19.6% above the worst of the other three, by those four measures",
            "Its smallest relative gain, in percent",
            gains.most(2).least(1).most(),
            17.5,
            section,
        ),
        "above MBSVM": Claim(
            "HA-MBSVM is more accurate than MBSVM on all six data sets",
            "Its smallest lead in accuracy, in points",
            smallest_lead(DATASETS, ["MBSVM"], ["accuracy"]),
            0,
            section,
        ),
    }


def lead_of_values(
    parameter: str, favoured: Sequence[float], others: Sequence[float], named: Sequence[str] = ()
) -> Interval:
    """The best favoured value's lead over the best other one.

    It is that on the worst of the `named` data sets, or if the paper names none, the mean over all six.
    """
    datasets = named or DATASETS
    rows = [row | {"model": row["value"]} for row in stored_rows("ha-mbsvm", "sensitivity")]
    differences = [
        [
            leads(rows, "accuracy", datasets, value, others, features=scaling, parameter=parameter)
            for value in favoured
        ]
        for scaling in SCALINGS
    ]
    floor = resolutions(datasets)
    if not named:
        means = np.mean(differences, axis=2, keepdims=True)
        return paired(means, floor.max() / len(datasets)).least(3).most()
    return paired(differences, floor).least(3).most(1).least(1).most()


def hyperparameters() -> dict[str, Claim]:
    """What the paper says of its threshold and its kernel width."""
    section = "The threshold and the kernel width"
    quantity = "The lead in mean accuracy of the best such value over all others, in points"
    return {
        "threshold": Claim(
            "The best threshold for dividing the classes into blocks is 0.4 to 0.6",
            quantity,
            lead_of_values("threshold", [0.4, 0.6], [0.2, 0.8, 1.0]),
            0,
            section,
        ),
        "blocks": Claim(
            "A threshold below 1 is better than a single block of all the classes, except on tae and wine",
            "The lead in accuracy of the best such threshold, on the worst data set, in points",
            lead_of_values("threshold", THRESHOLDS[:-1], [1.0], ["iris", "zoo", "lymph", "dermatology"]),
            0,
            section,
        ),
        "width": Claim(
            "The best kernel width is 1.7 to 4",
            quantity,
            lead_of_values("sigma", WIDTHS[3:5], WIDTHS[:3] + WIDTHS[5:]),
            0,
            section,
        ),
    }


def variants_leads(variant: str, datasets: Sequence[str], measures: Sequence[str]) -> Matrix:
    """A variant's lead over its control, by data set, measure and repeat."""
    rows = stored_rows("ha-mbsvm", "ablation")
    return np.hstack([leads(rows, measure, datasets, variant, [CONTROLS[variant]]) for measure in measures])


def lead_but_for(variant: str, **exceptions: Sequence[str]) -> Interval:
    """A variant's smallest lead, but for the measures that the paper excepts on some data sets."""
    counts = np.array(
        [[measure not in exceptions.get(name, ()) for measure in FOUR_MEASURES] for name in DATASETS]
    )
    differences = variants_leads(variant, DATASETS, FOUR_MEASURES)
    return paired(differences[counts], resolutions(DATASETS, FOUR_MEASURES)[counts]).least()


def ablation() -> dict[str, Claim]:
    """What the paper says of adding each of its parts to MBSVM."""
    section, named = "The ablation study", ["iris", "tae", "zoo", "dermatology"]
    flies = paired(
        variants_leads("II", BUT_DERMATOLOGY, FOUR_MEASURES), resolutions(BUT_DERMATOLOGY, FOUR_MEASURES)
    )
    signs = np.reshape([1, 1, -1, -1], (4, 1, 1))
    return {
        "I": Claim(
            "MBSVM becomes worse on every data set if only the blocks are added to it",
            "The smallest loss of accuracy against MBSVM with equal tuning effort, in points",
            paired(-variants_leads("I", DATASETS, ["accuracy"]), resolutions(DATASETS)).least(),
            0,
            section,
        ),
        "II": Claim(
            "With only the fruit-fly solver added, MBSVM improves by at least two of the four measures, "
            "except on dermatology",
            "The second largest gain on the worst data set, in points",
            flies.apply(lambda values: np.sort(values)[:, -2]).least(),
            0,
            section,
        ),
        "III": Claim(
            "With only the nearest-plane rule added, MBSVM improves on iris and tae, and becomes worse on "
            "zoo and dermatology",
            "The smallest change of accuracy in the stated direction, in points",
            paired(signs * variants_leads("III", named, ["accuracy"]), resolutions(named)).least(),
            0,
            section,
        ),
        "IV": Claim(
            "With all three parts added, MBSVM improves by every measure, except precision and F1 on zoo, "
            "and accuracy and recall on dermatology",
            "The smallest gain over MBSVM with equal tuning effort, in points",
            lead_but_for("IV", zoo=["precision", "f1"], dermatology=["accuracy", "recall"]),
            0,
            section,
        ),
        "V": Claim(
            "Tuning its margin improves HA-MBSVM by every measure, except precision on dermatology",
            "The smallest gain over trying as many random seeds, in points",
            lead_but_for("V", dermatology=["precision"]),
            0,
            section,
        ),
    }


def claims() -> dict[str, Claim]:
    """All the paper's claims."""
    gaps = np.log10(values_of(stored_rows("ha-mbsvm", "solvers"), "gap", DATASETS, ["sor", "assrfoa"]))
    solver = Claim(
        "The fruit-fly solver finds better solutions than successive over-relaxation (SOR)",
        "How many powers of ten closer to the optimum it ends than SOR, by the duality gap",
        paired((gaps[:, 0] - gaps[:, 1]).mean(axis=0)),
        0,
        "Does the fruit-fly optimiser find better solutions?",
    )
    return main_table() | hyperparameters() | ablation() | {"solver": solver}
