"""`ts.explore`: its arguments, and what a notebook stores."""

import json
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.svm import SVC

import twinsphere as ts
from twinsphere.explorer.notebook import METADATA_KEY
from twinsphere.explorer.presets import TASK_OF_PRESET
from twinsphere.explorer.session import Session
from twinsphere.primal import hinge, regulariser, squares

X = np.random.default_rng(0).normal(size=(30, 2))
WORDS = np.where(X[:, 0] + X[:, 1] ** 2 > 0.5, "yes", "no")
RIDGE = 0.3


def city_block(A, B):
    return np.exp(-np.abs(A[:, None] - B).sum(axis=2))


@dataclass
class Pinball(ts.TwinClassifier):
    tau: float = 0.5

    def plane(self, near, far):
        return squares(near) + hinge(far, at_least=1, tau=self.tau) + RIDGE * regulariser()


def stored_state(explorer):
    return json.loads(explorer._repr_mimebundle_()[1][METADATA_KEY])


def scores_on_the_site(explorer):
    """From the stored output alone, as the site has it."""
    state, session = stored_state(explorer), Session()
    session.run(state["code"])
    return [panel["scores"] for panel in session.draw(state, quick=True)["panels"]]


def test_the_docstring_lists_every_preset():
    assert [name for name in TASK_OF_PRESET if f'"{name}"' not in ts.explore.__doc__] == []


def test_the_output_is_a_still_picture_and_is_the_same_each_time():
    data, metadata = ts.explore()._repr_mimebundle_()
    assert set(data) == {"image/png", "text/plain"} and data["image/png"].startswith(b"\x89PNG")
    assert (data, metadata) == ts.explore()._repr_mimebundle_()


def test_the_users_labels_and_class_weights_give_the_same_model():
    model = ts.SVC(class_weight={"yes": 5})
    explorer = ts.explore(model, pd.DataFrame(X, columns=["a", "b"]), pd.Series(WORDS))
    assert stored_state(explorer)["labels"] == ["no", "yes"]
    assert not hasattr(model, "classes_")
    assert_allclose(scores_on_the_site(explorer)[0], model.fit(X, WORDS).decision_function(X))


def test_the_users_own_code_travels_with_the_output():
    models = Pinball(tau=0.2), ts.OneVsRest(ts.SVC(kernel=city_block))
    for model, scores in zip(models, scores_on_the_site(ts.explore(models, X, WORDS)), strict=True):
        assert_allclose(scores, model.fit(X, WORDS).decision_function(X))


@dataclass
class TWSVM(Pinball):
    pass


def test_a_class_with_a_library_models_name_does_not_hide_that_model():
    models = TWSVM(), ts.TWSVM()
    for model, scores in zip(models, scores_on_the_site(ts.explore(models, X, WORDS)), strict=True):
        assert_allclose(scores, model.fit(X, WORDS).decision_function(X))


def test_a_file_opens_as_its_own_class_after_the_explorer_has_made_subclasses(tmp_path):
    explorer = ts.explore((TWSVM(), ts.TWSVM()), X, WORDS)
    scores_on_the_site(explorer)
    explorer._session.panels(explorer._state)
    for model in TWSVM(), ts.TWSVM():
        ts.save(model.fit(X, WORDS), tmp_path / "model")
        assert type(ts.load(tmp_path / "model")) is type(model)


def test_a_scikit_learn_model_is_explored_but_not_offered_to_the_site():
    explorer = ts.explore(SVC(C=3), X, WORDS)
    assert explorer._repr_mimebundle_()[1] == {METADATA_KEY: None}
    [panel] = explorer._session.panels(explorer._state, resolution=9)
    assert_allclose(panel["scores"], SVC(C=3).fit(X, WORDS).decision_function(X))


def test_a_detector_learns_from_the_normal_points_only():
    y = np.where(WORDS == "yes", -1, 1)
    explorer = ts.explore((ts.SVDD(), ts.SSLM()), X, y)
    assert explorer.y.tolist() == y.tolist()
    wanted = ts.SVDD().fit(X[y == 1]), ts.SSLM().fit(X, y)
    for model, own in zip(explorer.models, wanted):
        assert_allclose(model.decision_function(X), own.decision_function(X))


def test_the_data_choose_the_task_when_no_model_is_given():
    assert isinstance(ts.explore(X=X).models[0], ts.SVDD)
    [model] = ts.explore(X=X[:, 0], y=X[:, 1]).models
    assert_allclose(model.predict(X[:, :1]), ts.SVR().fit(X[:, :1], X[:, 1]).predict(X[:, :1]))


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ({"model": ts.SVC}, "such as TWSVM"),
        ({"model": [ts.SVC()] * 3}, "one model or a pair"),
        ({"model": (ts.SVC(), ts.SVR())}, "same task"),
        ({"model": ts.SVC(C=-1)}, "C must be"),
        ({"preset": "moon"}, "choose from"),
        ({"model": ts.SVR(), "preset": "moons"}, "is for classification"),
        ({"X": X, "y": WORDS, "preset": "moons"}, "not both"),
        ({"X": np.ones((4, 3)), "y": [0, 1, 0, 1]}, "two features"),
        ({"X": np.tile(X, (20, 1)), "y": np.tile(WORDS, 20)}, "at most 400 points"),
        ({"X": X, "y": np.arange(30) % 9}, "at most 8 classes"),
        ({"model": ts.SVDD(), "X": X, "y": WORDS}, r"\+1 for normal"),
        ({"controls": ["gamma"]}, "no parameter 'gamma'"),
        ({"show": {"plane": True}}, "no layer 'plane'"),
        ({"player": "SOR"}, "'smo' or 'swarm'"),
    ],
)
def test_a_wrong_argument_is_named(arguments, complaint):
    with pytest.raises(ValueError, match=complaint):
        ts.explore(**arguments)
