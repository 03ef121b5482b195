"""The README's findings and the claims page say what the stored results and the benchmarks say."""

import re
from collections import Counter

import numpy as np
import pytest
from chapter_source import CHAPTERS
from claims_page import PAGE, page_text

import twinsphere as ts
from twinsphere.studies import STUDIES, score_table, stored_rows
from twinsphere.studies.claims import claims_of, paired

README = " ".join((CHAPTERS.parent / "README.md").read_text(encoding="utf-8").split())
BENCHMARKS = (CHAPTERS / "reference" / "benchmarks.md").read_text(encoding="utf-8")


def by_set(study, part, measure="accuracy", **wanted):
    table = score_table(stored_rows(study, part), measure, **wanted)
    return dict(zip(table.models, 100 * table.mean.T))


def means(*arguments, **wanted):
    return {name: scores.mean() for name, scores in by_set(*arguments, **wanted).items()}


def test_the_claims_page_is_up_to_date_and_has_every_claim():
    text = PAGE.read_text(encoding="utf-8")
    assert text == page_text(), "run: make claims"
    claims = [claim for study in STUDIES for claim in claims_of(study).values()]
    assert all(claim.statement in text and claim.measured in text for claim in claims)
    count = Counter(claim.verdict for claim in claims)
    assert (
        f"Of {len(claims)} claims, {count['holds']} hold, {count['does not hold']} do not, "
        f"and {count['inconclusive']} are inconclusive"
    ) in README


def test_the_field():
    scores = by_set("field", "tuned")
    leads = {name: paired(own - scores["SVC"]) for name, own in scores.items() if name != "SVC"}
    near = [name for name, lead in leads.items() if abs(lead.estimate) < 0.25]
    assert not [name for name, lead in leads.items() if lead.low > 0]
    assert {"HAMBSVM", "TWSVM", "LSTSVM"} <= set(near)
    table = score_table(stored_rows("field", "tuned"))
    assert table.models[np.argsort(table.mean_ranks)[2]] == "LSTSVM" and "LSTSVM is third" in README
    assert f"Among {len(scores)} classifiers on {len(scores['SVC'])} data sets, none is clearly" in README
    assert f"{len(near)} are within a quarter of a point" in README
    assert f"RELS-TSVM is {-leads['RELSTSVM'].estimate:.1f} points behind" in README


def test_most_twins_fall_behind_under_noise():
    scores = by_set("field", "noise")
    twins = [name for name in scores if ".planes." in getattr(ts, name).__module__]
    assert np.mean([paired(scores[name] - scores["SVC"]).high < 0 for name in twins]) > 0.5
    assert "With wrong labels, most twins are less accurate" in README


def test_which_model_when_groups_the_models_as_the_results_do():
    scores, page = by_set("field", "tuned"), (CHAPTERS / "which-model.md").read_text(encoding="utf-8")
    leads = {name: paired(own - scores["SVC"]) for name, own in scores.items() if name != "SVC"}
    rules = {
        "As accurate as `SVC`": lambda mean, low, high: abs(mean) < 0.25,
        "A little behind, but not clearly": lambda mean, low, high: mean < -0.25 and high > 0,
        "Clearly behind, by up to 2.5 points": lambda mean, low, high: mean > -2.5 and high < 0,
        "About 4 points behind": lambda mean, low, high: round(mean) == -4,
    }
    listed = {title: re.findall(r"`(\w+)`", page.split(f"| {title} |")[1].split("|")[0]) for title in rules}
    assert sorted(name for names in listed.values() for name in names) == sorted(leads)
    assert all(rules[title](*leads[name]) for title, names in listed.items() for name in names)


def test_ha_mbsvm():
    nested, best = (means("ha-mbsvm", "scores", estimate=e, repeat=[0, 1]) for e in ("nested", "optimistic"))
    baselines = [nested[name] for name in ("OVO SVM", "OVR SVM", "MBSVM")]
    bias = [best[name] - nested[name] for name in nested]
    assert (
        f"averages {nested['HA flies']:.1f}% with its fruit-fly solver and {nested['HA exact']:.1f}% with an "
        f"exact one, against {min(baselines):.1f} to {max(baselines):.1f}% for its baselines"
    ) in README
    assert f"adds {min(bias):.1f} to {max(bias):.1f} points" in README


def test_the_tree_and_the_spheres():
    schemes, spheres, claims = means("tree", "schemes"), means("tree", "spheres"), claims_of("tree")
    seconds = score_table(stored_rows("tree", "times"), "predict_seconds", model=["tree", "OVO"]).by_repeat
    speed_up = np.exp(np.log(seconds[:, 1] / seconds[:, 0]).mean())
    assert f"predicts {speed_up:.1f} times as fast as one-versus-one" in README
    assert f"is {schemes['OVO'] - schemes['tree']:.1f} points less accurate" in README
    assert f"are {spheres['OVO'] - spheres['LSHS']:.1f} points behind a tuned SVM" in README
    assert claims["sphere speed"].interval.estimate < 1 and "train more slowly" in README


def test_the_magnetic_pole():
    two, one = (means("magnetic-pole", part, "g_mean") for part in ("two-class", "one-class"))
    assert (
        f"g-mean of {two['MPMMFC']:.1f}% on two classes, against {two['C-SVM']:.1f}% for the C-SVM and "
        f"{two['balanced SVC']:.1f}% for an SVM with class weights"
    ) in README
    assert f"similar to SSLM ({one['MPMMFC']:.1f}% against {one['SSLM']:.1f}%)" in README
    assert f"ahead of the one-class SVM ({one['OCSVM']:.1f}%)" in README


def test_the_robust_twin():
    clean = means("robust-twin", "clean", kernel="rbf")
    assert f"averages {clean['RFLSTPMSVM']:.1f}%, against {clean['LSTSVM']:.1f}% for LSTSVM" in README
    assert f"and {clean['SVC']:.1f}% for the SVM" in README
    assert (
        claims_of("robust-twin")["noise"].verdict == "inconclusive" and "no clear gain under noise" in README
    )


def benchmark(heading):
    """The rows of the table under a heading, as lists of cells."""
    section = BENCHMARKS.split(f"### {heading}\n")[1].split("\n#")[0]
    return [line.strip("| ").split(" | ") for line in section.splitlines() if line.startswith("|")]


@pytest.mark.parametrize(
    ("title", "heading", "suffix"),
    [
        ("Tuning, 600 to 2,000 rows", "Default grids", ""),
        ("The same with `prune=True`", "Default grids", ", pruned"),
        ("Two classes, 15,000 to 40,000 rows", "Two classes", ""),
        ("10 to 26 classes, 9,000 to 16,000 rows", "Many classes", ""),
    ],
)
def test_the_table_of_speeds(title, heading, suffix):
    ratios = {row[0]: row[-1].partition("×")[0] for row in benchmark(heading)}
    cells = [f"{float(ratios[name + suffix]):.1f}×" for name in ("SVC", "HAMBSVM", "TWSVM", "LSTSVM")]
    assert "| `SVC` | `HAMBSVM` | `TWSVM` | `LSTSVM` |" in README
    assert f"| {title} | {' | '.join(cells)} |" in README


def test_the_other_speeds():
    growth = [float(row[2]) for row in benchmark("Growth")[2:]]
    assert f"200,000 rows take {min(growth):.0f} to {max(growth):.0f} s" in README
    prediction = re.search(r"Geometric mean ([\d.]+)×", BENCHMARKS.split("### Prediction\n")[1])[1]
    assert f"predicts about {float(prediction):.0f} times as fast" in README
    sparse = {(row[0], row[1]): float(row[2]) for row in benchmark("Sparse text")[2:]}
    linear, rbf = (sparse["scikit-learn", kernel] / sparse["SVC", kernel] for kernel in ("linear", "rbf"))
    assert f"{round(linear, -1):.0f} times as fast with the linear kernel, and {rbf:.0f} times" in README
