import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from sklearn import svm
from sklearn.neighbors import KNeighborsClassifier

import twinsphere as ts
from twinsphere.plots import COLOURS, decision_regions, use_style

y = np.repeat([0, 1, 2], 15)
X = 0.6 * np.random.default_rng(0).normal(size=(45, 2)) + np.array([[0, 0], [3, 0.5], [1.2, 2.6]])[y]
X2, y2 = X[:30], y[:30]


def draw(model, *data, **switches):
    return decision_regions(model, *data, ax=Figure().subplots(), **switches)


def drawn(ax, gid):
    return [artist for artist in ax.collections if artist.get_gid() == gid]


def vertices(contours):
    return np.vstack([path.vertices for path in contours.get_paths()])


def colour(contours):
    return to_hex(contours.get_edgecolor()[0]).upper()


def legend(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


@pytest.mark.parametrize(
    "model",
    [
        *(ts.SVC(), ts.MPMMFC(), ts.KSVCR(), ts.LSTSVM(), ts.MBSVM(), ts.HAMBSVM(), ts.LSHSMCSVM()),
        *(ts.TreeSVM(), ts.DAG(ts.TWSVM()), ts.OneVsRest(ts.HSMCSVM()), KNeighborsClassifier()),
        ts.GridSearch(ts.SVC(), {"C": [1, 2]}),
    ],
    ids=repr,
)
def test_each_pixel_shows_the_prediction_at_its_place(model):
    (image,) = draw(model.fit(X, y), X, y).images
    pixels, (left, right, bottom, top) = image.get_array(), image.get_extent()
    i, j = np.random.default_rng(0).integers(len(pixels), size=(2, 2000))
    points = [left, bottom] + (np.column_stack([j, i]) + 0.5) / len(pixels) * [right - left, top - bottom]
    assert image.origin == "lower"
    assert np.mean(pixels[i, j] == model.predict(points)) > 0.999


@pytest.mark.parametrize("model", [ts.SVC(kernel="linear", C=100), svm.SVC(kernel="linear", C=100)])
def test_plane_margins_and_support_vectors_of_a_case_by_hand(model):
    rows, labels = np.array([[0.0, 0], [2, 0], [-1, 1], [3, 1]]), [0, 1, 0, 1]
    ax = draw(model.fit(rows, labels), rows, labels)
    assert vertices(*drawn(ax, "plane"))[:, 0] == pytest.approx(1, abs=1e-3)
    assert set(vertices(*drawn(ax, "margin"))[:, 0].round(2)) == {0, 2}
    assert drawn(ax, "support vectors")[0].get_offsets().tolist() == [[0, 0], [2, 0]]
    assert legend(ax) == ["0", "1", "plane", "margin", "support vector"]


def test_a_linear_sphere_is_a_circle():
    model = ts.SVDD(kernel="linear").fit(X)
    ax = draw(model, X)
    distances = np.linalg.norm(vertices(*drawn(ax, "sphere")) - model.centre_, axis=1)
    assert distances == pytest.approx(model.radius_, rel=1e-3)
    assert legend(ax)[:2] == ["normal", "novel"]
    assert ax.get_aspect() == 1


TWIN = ts.TWSVM(kernel="linear")


@pytest.mark.parametrize(
    "model",
    [
        TWIN,
        ts.HAMBSVM(kernel="linear"),
        ts.DAG(TWIN),
        ts.OneVsOne(TWIN),
        ts.OneVsRest(TWIN),
        ts.TreeSVM(TWIN),
    ],
    ids=repr,
)
def test_a_plane_has_the_colour_of_the_class_that_it_passes_through(model):
    planes = drawn(draw(model.fit(X, y), X, y, planes=True), "plane")
    owned = [plane for plane in planes if colour(plane) in COLOURS]
    assert {colour(plane) for plane in owned} == set(COLOURS[:3])
    for plane in owned:
        centre = X[y == COLOURS.index(colour(plane))].mean(axis=0)
        assert np.linalg.norm(vertices(plane) - centre, axis=1).min() < 0.45


def test_a_search_is_drawn_in_the_units_of_its_input():
    rows = X2 * [1, 100] + 7
    search = ts.GridSearch(ts.SVC(kernel="linear"), {"C": [1]}).fit(rows, y2)
    ax = draw(search, rows, y2)
    assert search.decision_function(vertices(*drawn(ax, "plane"))) == pytest.approx(0, abs=1e-9)
    assert np.allclose(drawn(ax, "support vectors")[0].get_offsets(), rows[search.best_estimator_.support_])


def test_switches_limits_and_names():
    off = dict.fromkeys(["planes", "margins", "support_vectors", "legend"], False)
    ax = draw(ts.SVC().fit(X2, y2), X2, y2, limits=[(-1, 4), (0, 2)], feature_names=["$a$", "b"], **off)
    assert {artist.get_gid() for artist in ax.collections} == {"boundary", "rows"}
    assert (ax.get_legend(), ax.get_xlim(), ax.get_ylim()) == (None, (-1, 4), (0, 2))
    assert ax.get_xlabel() == r"\$a\$"


def test_a_class_keeps_its_colour_when_another_is_absent():
    (rows,) = drawn(draw(ts.SVC().fit(X, y), X[30:], y[30:]), "rows")
    assert to_hex(rows.get_facecolor()[0]).upper() == COLOURS[2]
    assert np.array_equal(rows.get_offsets(), X[30:])


@pytest.mark.parametrize("styled", [False, True])
def test_legends_of_two_panels_are_in_the_figure_and_cover_nothing(styled):
    labels = np.array([r"$\nonsense$", "_a"])[y2]
    with plt.rc_context():
        if styled:
            use_style()
        figure = Figure(figsize=(6.4, 3.6))
        panels = [decision_regions(ts.SVC().fit(X2, labels), X2, labels, ax) for ax in figure.subplots(1, 2)]
        figure.draw_without_rendering()
    boxes = [ax.get_legend().get_window_extent() for ax in panels]
    assert not boxes[0].overlaps(boxes[1])
    for ax, box in zip(panels, boxes):
        assert 0 <= box.y0 < box.y1 <= ax.xaxis.label.get_window_extent().y0
        assert legend(ax)[1].endswith("_a")


def test_errors_name_the_cause():
    model = ts.SVC().fit(X, y)
    for arguments, switches, message in [
        ((ts.SVC(), X), {}, "not fitted"),
        (("svc", X), {}, "predict method"),
        ((model, np.ones((3, 4))), {}, "two features, but X has 4"),
        ((ts.SVC().fit(np.hstack([X, X]), y), X), {}, "the model has 4"),
        ((model, X, y2), {}, "one label for each"),
        ((model, X), {"spheres": True}, "SVC has no spheres"),
        ((model, X), {"limits": [0, 1]}, "limits must be"),
    ]:
        with pytest.raises(ValueError, match=message):
            draw(*arguments, **switches)


def test_the_ring_of_an_extreme_outlier_is_on_its_row():
    rows = X2.copy()
    rows[0, 0] = 9999
    with pytest.warns(UserWarning, match="9999"):
        search = ts.GridSearch(ts.SVC(), {}, cv=[]).fit(rows, y2)
    support = search.best_estimator_.support_
    assert 0 in support
    np.testing.assert_allclose(
        drawn(draw(search, rows, y2), "support vectors")[0].get_offsets(), rows[support]
    )
