"""The files of results, and `twinsphere reproduce` on a tiny study."""

import re
from pathlib import Path

import numpy as np
import pytest

import twinsphere as ts
from twinsphere.cli import main, reproduce
from twinsphere.evaluation.trial import Trial
from twinsphere.report.folder import check_folder
from twinsphere.studies import (
    STUDIES,
    Part,
    Runner,
    check_slice,
    parts_of,
    read_rows,
    score_rows,
    score_table,
    select,
    stored_rows,
)
from twinsphere.studies.results import STORED, as_text


def tiny(runner, dataset="iris"):
    models = {"SVC": ts.GridSearch(ts.SVC(), {"C": [2**-1.75, 8]}), "twin": ts.GridSearch(ts.LSTSVM(), {})}
    return runner.compare(models, dataset, cv=2, inner_cv=2, repeats=2 - runner.quick, estimate="both")


@pytest.fixture
def study(tmp_path, monkeypatch):
    parts = {name: Part(lambda run, name=name: score_rows(tiny(run, name))) for name in ("iris", "wine")}
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(reproduce, "parts_of", lambda name: parts)
    return lambda *words: main(["reproduce", "tree", "--jobs", "1", "--out", "out", *words])


def test_a_file_gives_back_the_comparison(tmp_path):
    result = tiny(Runner())
    rows = score_rows(result, width=2**-1.75)
    (tmp_path / "a.csv").write_text(as_text(rows))
    stored = read_rows(tmp_path / "a.csv")
    assert [row["params"] for row in stored] == [row["params"] for row in rows]
    assert select(stored, model="SVC", estimate="optimistic")[0]["params"]["C"] in (2**-1.75, 8)
    for estimate in result.estimates:
        table = score_table(stored, "f1", estimate=estimate, width=2**-1.75)
        assert table.caption == result.table("f1", estimate).caption
        np.testing.assert_allclose(table.by_repeat, result.table("f1", estimate).by_repeat, atol=1e-6)
    with pytest.raises(ValueError, match="two rows"):
        score_table(stored)
    with pytest.raises(ValueError, match="no row"):
        score_table(stored, model="other")


@pytest.mark.parametrize("change", [{"accuracy": 0.88}, {"accuracy": np.nan}, {"repeat": 1}])
def test_a_stale_slice_is_caught(change):
    row = {"dataset": "a", "model": "m", "estimate": "nested", "repeat": 0, "accuracy": 0.9}
    check_slice([row | {"accuracy": 0.91}], [row])
    with pytest.raises(ValueError, match="stale"):
        check_slice([row | change], [row])
    with pytest.raises(ValueError, match="empty"):
        check_slice([], [row])


def test_quick_results_leave_full_ones_alone(study, capsys):
    assert study() == 0
    assert "best over the grid" in capsys.readouterr().out
    assert {row["version"] for row in read_rows("out/tree/iris.csv")} == {ts.__version__}
    full = Path("out/tree/iris.csv").read_bytes()
    assert study("--quick") == 0
    assert Path("out/tree/iris.csv").read_bytes() == full != Path("out/tree-quick/iris.csv").read_bytes()
    assert Path("out/tree-quick/command.txt").read_text() == "twinsphere reproduce tree --quick\n"


@pytest.mark.parametrize("name", STUDIES)
def test_every_part_is_stored_with_the_version_that_made_it(name):
    assert {path.stem for path in (STORED / name).glob("*.csv")} == set(parts_of(name))
    check_folder(
        STORED / name, [f"{part}.csv" for part in parts_of(name)]
    )  # unedited since they were written
    released = re.findall(
        r"^## (\d\S+)", (Path(__file__).parents[2] / "CHANGELOG.md").read_text("utf-8"), re.M
    )
    assert released[0] == ts.__version__
    for part in parts_of(name):
        (version,) = {row["version"] for row in stored_rows(name, part)}
        assert version in released


def test_an_interrupted_run_resumes(study, monkeypatch, capsys):
    done, run = [], Trial.run

    def counted(trial):
        done.append(trial)
        if len(done) == 5:
            raise KeyboardInterrupt
        return run(trial)

    monkeypatch.setattr(Trial, "run", counted)
    assert study("--part", "iris") == 130
    assert "same command" in capsys.readouterr().err
    assert study("--part", "iris") == 0
    resumed = len(done)
    assert study("--part", "iris", "--out", "whole") == 0
    assert len(done) - resumed == resumed - 1
    assert Path("out/tree/iris.csv").read_bytes() == Path("whole/tree/iris.csv").read_bytes()


def test_parts_run_alone_and_edits_are_kept(study, capsys):
    assert study("--part", "wine") == 0
    assert not Path("out/tree/iris.csv").exists()
    assert study("--part", "iris") == study("--part", "wine") == 0
    Path("out/tree/wine.csv").write_text("mine")
    assert study("--part", "iris") == 0
    assert study() == 1
    assert Path("out/tree/wine.csv").read_text() == "mine"
    assert study("--part", "beer") == 1
    assert "its parts are iris, wine" in capsys.readouterr().err
