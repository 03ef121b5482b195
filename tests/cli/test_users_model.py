"""A user's own model on the command line."""

import subprocess
import sys

import pytest

SOURCE = """
from dataclasses import dataclass

import twinsphere as ts
from twinsphere.primal import hinge, regulariser, squares


@dataclass
class MyTwin(ts.TwinClassifier):
    C: float = 1.0
    tau: float = 0.5
    ridge: float = 0.1

    def plane(self, near, far):
        return squares(near) + self.C * hinge(far, at_least=1, tau=self.tau) + self.ridge * regulariser()
"""


@pytest.fixture
def run(tmp_path):
    (tmp_path / "mymodule.py").write_text(SOURCE)
    (tmp_path / "broken.py").write_text("1 / 0")

    def run(line, status=0):
        # -P keeps the current folder off the path, as it is for the installed command.
        command = [sys.executable, "-P", "-m", "twinsphere", *line.split()]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == status, done.stderr
        return done

    return run


def test_it_is_compared_in_worker_processes(run):
    models = "mymodule:MyTwin,twsvm,ovr-mymodule.py:MyTwin"
    table = run(f"compare iris --models {models} --set tau=0 --no-tune --jobs 2").stdout.splitlines()
    assert any(line.split()[-3:] == ["MyTwin", "TWSVM", "OVR-MyTwin"] for line in table)
    scores = next(line for line in table if line.startswith("iris")).replace("*", "").split()
    assert scores[1] == scores[2]


def test_it_is_tuned_saved_and_used(run):
    said = run("fit iris --model mymodule:MyTwin --set C=1 --folds 2 --out m").stderr
    assert "sigma=" in said and "ridge=" in said and "C=" not in said
    assert "--import" in run("predict m iris", status=1).stderr
    assert run("predict m iris --import mymodule").stdout.count("setosa") == 50


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("mymodule:Other", "no model called 'Other'"),
        ("absent:A", "cannot import"),
        ("broken.py:A", "ZeroDiv"),
    ],
)
def test_a_wrong_name_gets_one_line(run, name, cause):
    error = run(f"fit iris --model {name} --out m", status=1).stderr
    assert cause in error and error.count("\n") == 1


def test_it_may_follow_another_model_as_a_word_of_its_own_but_not_share_its_name(run, tmp_path):
    (tmp_path / "other.py").write_text(SOURCE)
    error = run("compare iris --models mymodule:MyTwin other.py:MyTwin --no-tune", status=1).stderr
    assert "two different models are both called MyTwin" in error
