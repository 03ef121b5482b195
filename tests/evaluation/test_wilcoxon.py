"""Wilcoxon's test against SciPy's, Holm's correction by hand, and what the results display."""

import numpy as np
import pytest
from scipy import stats

import twinsphere as ts
from twinsphere.evaluation.score_table import ScoreTable
from twinsphere.evaluation.verdicts import ranks_against_means


@pytest.mark.parametrize("n", [4, 8, 14, 30, 50, 51])
@pytest.mark.parametrize("spread", [5, 10**7])
def test_against_scipy_with_and_without_ties(n, spread):
    a, b = np.random.default_rng(n).integers(0, spread, (2, n)) + np.array([[1], [0]])
    # As shares, equal differences differ by rounding.
    [pair] = ts.wilcoxon_test(np.column_stack([a, b]) / (spread + 2)).pairs
    # Older versions of SciPy do not choose the exact method for few tied values by themselves.
    expected = stats.wilcoxon(a, b, method=stats.PermutationMethod() if n <= 13 else "auto")
    assert (min(pair.r_plus, pair.r_minus), pair.p_value) == pytest.approx(tuple(expected))
    assert (pair.wins, pair.ties, pair.losses) == (sum(a > b), sum(a == b), sum(a < b))


def test_holm_by_hand():
    gaps = np.arange(1.0, 8)
    scores = np.column_stack([0 * gaps, gaps, [-1, *gaps[1:]], 0 * gaps])
    result = ts.wilcoxon_test(scores, higher_is_better=False, methods="ABCD", control="A")
    assert [pair.p_value for pair in result.pairs] == [2 / 128, 4 / 128, 1]
    assert [pair.holm_p_value for pair in result.pairs] == [6 / 128, 8 / 128, 1]
    assert result.differences == [("A", "B")] and result["C", "A"][2:7] == (1, 0, 6, 1, 27)
    assert "needs at least 8 data sets" in str(ts.wilcoxon_test(scores))
    with pytest.raises(ValueError, match="control must be"):
        ts.wilcoxon_test(scores, control="A")


@pytest.mark.parametrize(
    ("test", "words"), [(ts.wilcoxon_test, "9/0/0"), (ts.friedman_test, "Exact sign test")]
)
def test_a_result_displays_its_findings(test, words):
    result = test([[2, 1]] * 9, methods=["<b>", "B"])
    assert repr(result) == result.summary() and words in repr(result)
    assert words in result._repr_html_() and "<b>" not in result._repr_html_()


def test_ranks_and_means_that_disagree_are_explained():
    scores = np.array([[0.9, 0.89], [0.8, 0.79], [0.5, 0.9]])[..., None]
    [words] = ranks_against_means(ScoreTable("Accuracy", ("x", "y", "z"), ("A", "B"), scores))
    assert words.startswith("A has the best mean rank, but B has the best mean score")
    assert "on 2 of the 3 data sets and worse on 1" in words and "lead of B is on z" in words
    assert not ranks_against_means(ScoreTable("Accuracy", ("x", "y"), ("A", "B"), scores[:2]))
