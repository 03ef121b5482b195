"""The rule for a verdict, against SciPy's test, cases by hand and simulations."""

import numpy as np
import pytest
from scipy import stats

import twinsphere as ts
from twinsphere.studies.claims import Claim, Interval, leads, paired, table_of
from twinsphere.studies.claims.rule import by_source, one_example


def claim(interval, bound=0):
    return Claim("A beats B", "Its lead", interval, bound, "Section")


def test_one_comparison_has_the_interval_of_the_paired_t_test():
    first, second = np.random.default_rng(0).normal(size=(2, 7))
    expected = stats.ttest_rel(first, second).confidence_interval(0.95)
    assert paired(first - second) == pytest.approx((np.mean(first - second), *expected))


def test_four_comparisons_share_the_five_percent():
    differences = np.random.default_rng(1).normal(size=(2, 2, 5))
    expected = stats.ttest_1samp(differences, 0, axis=-1).confidence_interval(1 - 0.05 / 4)
    np.testing.assert_allclose(paired(differences)[1:], expected)


@pytest.mark.parametrize(
    ("differences", "verdict"),
    [
        ([3, 4, 5], "holds"),
        ([-3, -4, -5], "does not hold"),
        ([-3, 0, 4], "inconclusive"),
        ([-0.4, -0.4, -0.4], "inconclusive"),  # behind every time, but by less than one of 150 flowers
        ([0, 0, 0], "inconclusive"),
    ],
)
def test_verdicts(differences, verdict):
    assert claim(paired(differences, 100 / 150)).verdict == verdict


def test_doing_better_than_claimed_holds():
    assert claim(paired([7, 7.5, 8]), bound=-5).verdict == "holds"


def test_one_exception_refutes_a_claim_and_one_reading_saves_it():
    both = paired([[4, 4.1, 4.2], [-4, -4.1, -4.2]])
    assert (claim(both.least()).verdict, claim(both.most()).verdict) == ("does not hold", "holds")


def test_equal_models_seldom_get_a_verdict_however_many_comparisons_there_are():
    trials = np.random.default_rng(2).normal(size=(400, 24, 5))
    assert np.mean([claim(paired(trial).least()).verdict != "inconclusive" for trial in trials]) < 0.05


@pytest.mark.parametrize("differences", [[1.0], [1.0, np.nan]])
def test_too_few_pairs_or_a_failed_model_give_no_verdict(differences):
    with pytest.raises(ValueError, match="two or more pairs"):
        paired(differences)


def test_leads_are_paired_by_name_and_not_by_the_order_of_the_rows():
    scores = {
        ("b", "old"): (0.5, 0.6),
        ("a", "new"): (0.9, 0.7),
        ("a", "old"): (0.8, 0.8),
        ("b", "new"): (0.5, 0.9),
    }
    rows = [
        {"dataset": dataset, "model": model, "repeat": repeat, "accuracy": pair[repeat]}
        for repeat in (0, 1)
        for (dataset, model), pair in scores.items()
    ]
    np.testing.assert_allclose(leads(rows, "accuracy", ["a", "b"], "new", ["old"]), [[[10, -10]], [[0, 30]]])


def test_one_example_is_worth_what_it_changes():
    true = np.repeat([0, 1], [90, 10])
    wrong = np.where(np.arange(100) == 99, 0, true)
    assert one_example(true) == pytest.approx(100 - 100 * ts.accuracy(true, wrong))
    assert one_example(true, "recall") == pytest.approx(100 - 100 * ts.recall(true, wrong))
    assert one_example(true, "g_mean") == pytest.approx(100 - 100 * ts.g_mean(true, wrong), rel=0.05)


def test_copies_of_a_data_set_add_no_certainty():
    differences, sources = np.array([1.0, 4.0, -2.0]), ["a", "b", "c"]
    assert paired(by_source(np.tile(differences, 5), sources * 5)) == pytest.approx(paired(differences))
    assert by_source(np.array([1.0, 2.0, 6.0]), ["a", "a", "b"]).mean() == pytest.approx(3)


def test_a_table_shows_the_digits_that_decide():
    table = table_of([claim(Interval(-3, -3.96, -2.04), -2)], lambda claim: f"#{claim.section}")
    assert table.endswith(
        "| A beats B | [Does not hold](#Section) | Its lead: −3.00 (−3.96 to −2.04). The claim needs −2. |"
    )
