"""The claim of Tanveer, Gautam and Suganthan (2019). We chose the data sets, so they are the pairs."""

from twinsphere.evaluation.statistics.friedman import rank_rows
from twinsphere.studies import stored_rows
from twinsphere.studies.claims.rule import Claim, paired, values_of
from twinsphere.studies.field import LEAST_SQUARES_TWINS, SETS, SETTINGS


def claims() -> dict[str, Claim]:
    """Of the 185 classifiers that the two twins are said to beat, we take the one that matters most here."""
    accuracy = values_of(stored_rows("field", "tuned"), "accuracy", SETS, list(SETTINGS)).mean(axis=2)
    ranks = dict(zip(SETTINGS, rank_rows(accuracy).T))
    return {
        "twins": Claim(
            "Two least-squares twin SVMs, a regularised LSTSVM and RELS-TSVM, rank above every other "
            "classifier, and so above the SVM",
            f"The smaller of their two leads over the SVM in mean rank, among {len(SETTINGS)} classifiers",
            paired([ranks["SVC"] - ranks[name] for name in LEAST_SQUARES_TWINS]).least(),
            0,
            "Are the least-squares twins the best?",
        )
    }
