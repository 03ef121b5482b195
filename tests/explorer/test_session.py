"""What the front end is told: shapes, marks, controls, steps and messages."""

import json
from dataclasses import asdict

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.path import Path
from numpy.testing import assert_allclose
from sklearn.svm import SVC

import twinsphere as ts
from twinsphere.explorer import editor, outlines
from twinsphere.explorer.catalogue import from_spec
from twinsphere.explorer.session import Session
from twinsphere.membership import centre_membership
from twinsphere.models.base.parameters import check_parameters


def ask(session, what, **arguments):
    return json.loads(session.answer(json.dumps({"ask": what, **arguments})))


def state_of(*arguments, **named):
    return asdict(ts.explore(*arguments, **named)._state)


def panel_of(state, session=None):
    return ask(session or Session(), "draw", state=state, quick=True)["panels"][0]


def arrays(state):
    points = np.array(state["points"])
    return points[:, :2], points[:, 2].astype(int)


def loops_of(panel, kind):
    """By owner, in the units of a preset."""
    shapes = [shape for shape in panel["shapes"] if shape["kind"] == kind]
    return {
        s["owner"]: [(np.reshape(loop, (-1, 2)) - 500) * [0.006, -0.006] for loop in s["loops"]]
        for s in shapes
    }


def test_a_contour_of_the_distance_is_a_circle():
    distance = np.linalg.norm(outlines.lattice(np.array([[-1.0, 1], [-1, 1]]), 41), axis=2)
    [loop] = outlines.contour(-distance, -0.62)
    assert_allclose(np.linalg.norm(np.reshape(loop, (-1, 2)) - 500, axis=1), 310, atol=0.7)


@pytest.mark.parametrize(("model", "preset"), [(ts.SVC(), "rings"), (ts.HAMBSVM(), "six classes")])
def test_the_regions_hold_the_points_that_the_model_gives_them(model, preset):
    state = state_of(model, preset=preset)
    probes = np.random.default_rng(0).uniform(-3, 3, (2000, 2))
    predicted = model.fit(*arrays(state)).predict(probes)
    for owner, loops in loops_of(panel_of(state), "regions").items():
        inside = sum(Path(loop).contains_points(probes) for loop in loops) % 2 == 1
        assert np.mean(inside != (predicted == owner)) < 0.003


def test_the_plane_margins_and_support_vectors_are_libsvms():
    state = state_of(ts.SVC(kernel="linear"), preset="overlap")
    panel, libsvm = panel_of(state), SVC(kernel="linear", tol=1e-9).fit(*arrays(state))
    for kind, level in ("planes", 0), ("margins", 1):
        points = np.vstack(loops_of(panel, kind)[None])
        assert_allclose(
            abs(libsvm.decision_function(points[abs(points).max(axis=1) <= 3])), level, atol=0.002
        )
    assert np.flatnonzero(panel["marks"]["support vectors"]).tolist() == sorted(libsvm.support_)
    assert panel["facts"]["Training accuracy"] == f"{libsvm.score(*arrays(state)):.1%}"


@pytest.mark.parametrize("model", [ts.FuzzySVC(membership="centre"), ts.FLTPMSVM()])
def test_memberships_belong_to_their_points_in_any_order(model):
    state = state_of(model, preset="outliers")
    state["points"] = state["points"][::2] + state["points"][1::2]
    (X, y), shown = arrays(state), np.array(panel_of(state)["marks"]["memberships"])
    for c in 0, 1:
        wanted = centre_membership(X[y == c])
        assert_allclose(shown[y == c], wanted / wanted.max(), atol=0.001)


def test_both_ends_of_every_slider_and_every_word_are_allowed():
    session = Session()
    for entry in session.menus()["models"]:
        state = {"task": entry["task"], "points": [], "models": [entry["spec"]]}
        for control in panel_of(state)["controls"]:
            ends = [control["range"][end] for end in ("low", "high")] if control.get("range") else []
            for value in [*ends, *control.get("words", [])]:
                model = from_spec(entry["spec"], {})
                check_parameters(model.set_params(**{"__".join(control["path"]): value}))


def test_smo_moves_two_points_at_each_step_and_ends_at_the_optimum():
    state, session = state_of(ts.SVC(), preset="overlap", player="smo"), Session()
    assert "support vectors" not in panel_of(state, session)["marks"]
    assert [sum(panel_of(state | {"step": step}, session)["marks"]["moved"]) for step in (1, 2, 9)] == [
        2,
        2,
        2,
    ]
    last = panel_of(state | {"step": 10**6}, session)
    assert np.diff(last["player"]["excess"]).max() <= 1e-12
    assert_allclose(last["scores"], panel_of(state | {"player": None})["scores"], atol=0.01)


@pytest.mark.parametrize("kind", [ts.TWSVM, ts.HAMBSVM])
def test_the_swarm_ends_where_the_librarys_swarm_does(kind):
    state = state_of(kind(generations=12), preset="three classes", player="swarm", step=100)
    swarm = kind(generations=12, solver="assrfoa").fit(*arrays(state))
    assert_allclose(panel_of(state)["scores"], swarm.decision_function(arrays(state)[0]))


@pytest.mark.parametrize(
    "arguments",
    [
        {"model": ts.OneVsRest(ts.TWSVM(C=2.0)), "preset": "three classes", "show": {"planes": True}},
        {"model": ts.SVDD(nu=0.3), "preset": "known anomalies"},
        {"model": ts.SVR(), "preset": "wave"},
    ],
)
def test_the_python_gives_the_same_model(arguments, monkeypatch):
    monkeypatch.setattr(plt, "show", lambda: plt.close("all"))
    answer, names = ask(Session(), "draw", state=state_of(**arguments)), {}
    exec(answer["python"], names)
    scores = getattr(names["model"], "decision_function", names["model"].predict)(names["X"])
    assert_allclose(scores, answer["panels"][0]["scores"])


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"points": []}, "There are no points"),
        ({"points": [[0, 0, 1], [1, 1, 1]]}, "of one class"),
        ({"models": [{"name": "NuSVC", "params": {"nu": 0.9}}]}, "nu=0.9 is infeasible"),
        ({"models": [{"name": "SVC", "params": {"C": "much"}}]}, "C must be"),
        ({"models": [{"name": "SVR", "params": {}}]}, "not a model for classification"),
        ({"models": [{"name": "load", "params": {"path": "x"}}]}, "no model 'load'"),
        ({"player": "smo"}, "SMO needs a dual with an equality constraint"),
        ({"player": "swarm", "models": [{"name": "LSTSVM", "params": {}}]}, "closed form"),
    ],
)
def test_what_cannot_be_fitted_gets_a_plain_message(changes, message):
    assert message in panel_of(state_of(preset="rare class") | changes)["error"]


@pytest.mark.parametrize("name", list(state_of()))
@pytest.mark.parametrize("damage", [-1.5, [[1, "2"]], {"a": 1}])
def test_a_damaged_state_is_refused(name, damage):
    assert "error" in ask(Session(), "check", state=state_of() | {name: damage})


def test_code_in_a_state_is_not_run(tmp_path):
    code = f"open({str(tmp_path / 'ran')!r}, 'w').close()\n{editor.EXAMPLE}"
    state, session = state_of() | {"code": code, "models": [{"name": "MyTwin", "params": {}}]}, Session()
    assert "state" in ask(session, "check", state=state)
    assert "press Run" in panel_of(state, session)["error"] and not (tmp_path / "ran").exists()
    assert "C" in ask(session, "run", code=code)["defined"]["MyTwin"] and (tmp_path / "ran").exists()
    assert_allclose(
        panel_of(state, session)["scores"], ts.TWSVM().fit(*arrays(state)).decision_function(arrays(state)[0])
    )


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("x = 1\ndef f(:", "Line 2: SyntaxError"),
        ("\n\nprint(missing)", "Line 3: NameError"),
        ("raise SystemExit", "SystemExit"),
        ("while True: pass", "endless loop"),
        ("while True:\n    try: x = 1\n    except Exception: pass", "endless loop"),
    ],
)
def test_a_mistake_in_the_editor_is_explained_and_the_last_model_stays(code, message, monkeypatch):
    session = Session()
    ask(session, "run", code=editor.EXAMPLE)
    with monkeypatch.context() as patch:
        patch.setattr(editor, "SECONDS", 0.2 if "while" in code else 60)
        assert message in ask(session, "run", code=code)["error"]
    assert "error" not in panel_of(state_of() | {"models": [{"name": "MyTwin", "params": {}}]}, session)


def test_an_endless_loop_in_a_primal_is_stopped(monkeypatch):
    session = Session()
    ask(
        session,
        "run",
        code=editor.EXAMPLE.replace("        close =", "        while True: pass\n        close ="),
    )
    monkeypatch.setattr(editor, "SECONDS", 0.2)
    assert (
        "Line 15: the code was stopped"
        in panel_of(state_of() | {"models": [{"name": "MyTwin", "params": {}}]}, session)["error"]
    )
