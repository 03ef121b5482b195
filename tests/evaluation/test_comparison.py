"""`compare` against scikit-learn's own nested cross-validation, and its handling of inputs and failures."""

import warnings

import joblib
import numpy as np
import pytest
from sklearn import metrics, svm
from sklearn.cluster import KMeans
from sklearn.dummy import DummyClassifier
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import twinsphere as ts

GRID = {"C": [0.1, 1.0, 10.0]}


def blobs(seed=0, sizes=(20, 20, 20), gap=1.2):
    y = np.repeat(np.arange(len(sizes)), sizes)
    return (np.random.default_rng(seed).normal(size=(len(y), 3)) + gap * y[:, None]) * [1, 10, 100], y


def reference(model):
    return make_pipeline(SimpleImputer(), StandardScaler(), model)


def without_times(result):
    return [{key: value for key, value in r.items() if "seconds" not in key} for r in result.records]


def test_nested_scores_and_choices_are_those_of_scikit_learn_with_libsvm():
    X, y = blobs()
    X[::7, 1] = np.nan
    result = ts.compare({"ours": ts.GridSearch(ts.SVC(sigma=1.0), GRID)}, [(X, y)], cv=3, inner_cv=4)
    for record, (train, test) in zip(result.records, ts.stratified_folds(y, 3), strict=True):
        inner = ts.stratified_folds(y[train], 4)
        search = GridSearchCV(reference(svm.SVC(gamma=0.5, tol=1e-8)), {"svc__C": GRID["C"]}, cv=inner)
        search.fit(X[train], y[train])
        assert record["params"] == {"C": search.best_params_["svc__C"]}
        assert record["accuracy"] == pytest.approx(search.score(X[test], y[test]))
        assert record["n_support"] == len(search.best_estimator_[-1].support_)


@pytest.mark.parametrize("alter", [None, lambda X, y, rng: (X, y)])
def test_the_optimistic_score_is_the_best_over_the_grid_on_the_outer_folds(alter):
    X, y = blobs(1)
    grid = {"n_neighbors": [1, 3, 7, 15]}
    result = ts.compare(
        {"knn": KNeighborsClassifier()}, {"d": (X, y)}, grids={"knn": grid}, estimate="both", alter=alter
    )
    name = "kneighborsclassifier__n_neighbors"
    search = GridSearchCV(reference(KNeighborsClassifier()), {name: [1, 3, 7, 15]}, cv=ts.stratified_folds(y))
    search.fit(X, y)
    assert result.table(estimate="optimistic")["d", "knn"] == pytest.approx(search.best_score_)
    chosen = [r["params"]["n_neighbors"] for r in result.records if r["estimate"] == "optimistic"]
    assert chosen == [search.best_params_[name]] * 5
    assert len(result.records) == 10


def test_measures_are_pooled_when_folds_lack_a_class():
    X, y = blobs(sizes=(30, 25, 3), gap=1.5)
    result = ts.compare([KNeighborsClassifier(1)], [(X, y)], repeats=2)
    for repeat in range(2):
        folds = ts.stratified_folds(y, 5, repeat)
        predicted = cross_val_predict(reference(KNeighborsClassifier(1)), X, y, cv=folds)
        f1, g_mean = (result.table(measure).by_repeat[0, 0, repeat] for measure in ("f1", "g_mean"))
        assert f1 == pytest.approx(metrics.f1_score(y, predicted, average="macro"))
        assert g_mean == pytest.approx(metrics.recall_score(y, predicted, average=None).prod() ** (1 / 3))


def test_pure_noise_scores_chance_although_the_best_over_the_grid_does_not():
    rng = np.random.default_rng(0)
    noise = [(rng.normal(size=(40, 4)), np.arange(40) % 2) for _ in range(16)]
    result = ts.compare([ts.LSTSVM()], noise, cv=4, inner_cv=3, estimate="both")
    assert result.table().mean.mean() == pytest.approx(0.5, abs=0.06)  # three standard errors
    assert result.table(estimate="optimistic").mean.mean() > 0.58


def test_a_failure_is_reported_and_the_ranks_use_complete_rows():
    data = {"a": blobs(0), "b": blobs(1), "tiny": blobs(2, (5, 5))}
    result = ts.compare({"svc": ts.SVC(), "knn": KNeighborsClassifier(20)}, data, tune=False)
    assert [(f.dataset, f.model) for f in result.failures] == [("tiny", "knn")]
    assert np.isnan(result.table().mean).tolist() == [[False, False], [False, False], [False, True]]
    assert result.friedman().n == 2
    for shown in (repr(result), result._repr_html_()):
        assert "knn failed on tiny" in shown and "complete rows only" in shown


@pytest.mark.parametrize(("n_models", "n_sets", "words"), [(1, 2, "two models"), (2, 1, "two data sets")])
def test_there_is_no_test_for_one_model_or_one_data_set(n_models, n_sets, words):
    result = ts.compare([ts.SVC(), ts.LSTSVM()][:n_models], [blobs(0), blobs(1)][:n_sets], tune=False)
    assert "no test" in str(result)
    with pytest.raises(ValueError, match=words):
        result.friedman()


def test_the_result_says_which_models_were_tuned():
    models = {
        "default": ts.SVC(),
        "fixed": ts.SVC(),
        "rival": reference(svm.SVC()),
        "given": ts.GridSearch(svm.SVC(), GRID),
        "own": GridSearchCV(svm.SVC(), GRID, cv=2),
    }
    result = ts.compare(models, blobs(), cv=2, inner_cv=2, grids={"fixed": {}}, scoring="g_mean")
    assert {r["model"] for r in result.records if r["params"]} == {"default", "given", "own"}
    assert "Not tuned: fixed, rival." in result.protocol
    assert (
        "Tuned on a given grid for g-mean, by 2 inner folds, keeping the best third after each: given."
        in result.protocol
    )
    assert all(r["n_support"] > 0 for r in result.records)
    assert not hasattr(models["default"], "classes_")


def test_a_grid_function_gets_the_scaled_training_rows():
    def grid(X, y):
        assert np.allclose(X.mean(axis=0), 0) and np.allclose(X.std(axis=0), 1)
        return {"C": [len(y)]}

    result = ts.compare([ts.SVC()], blobs(), cv=3, grids={"SVC": grid})
    assert [r["params"] for r in result.records] == [{"C": 40}] * 3


def test_alter_changes_only_training_rows_and_alike_for_every_model():
    X, y = blobs(sizes=(20, 20), gap=20)
    draws = []

    def flip(X, y, rng):
        draws.append(rng.random())
        y[:] = 1 - y
        return X, y

    result = ts.compare([ts.SVC(), ts.LSTSVM()], (X, y), cv=2, repeats=2, tune=False, alter=flip)
    assert result.table().mean.tolist() == [[0, 0]]
    assert draws[:4] == draws[4:] and len(set(draws)) == 4
    assert y.tolist() == [0] * 20 + [1] * 20


def test_monks_is_not_pooled_silently():
    result = ts.compare([DummyClassifier()], ["monks-3", "ripley"])
    assert [counts.sum() for counts in result.confusions.values()] == [432, 1250]
    assert "only the other 432" in str(result)

    def usual(data, repeat):
        return [(np.arange(data.n_train), np.arange(data.n_train, len(data.y)))]

    result = ts.compare([DummyClassifier()], "monks-3", cv=usual)
    assert len(result.records) == 1 and "recur" in str(result)


def test_every_kind_of_data_set_gives_the_same_scores(tmp_path):
    iris = ts.load_dataset("iris")
    rows = [",".join(map(str, [*row, label])) for row, label in zip(iris.X.tolist(), iris.y)]
    (tmp_path / "own.csv").write_text("\n".join(rows))
    sources = ["iris", tmp_path / "own.csv", (iris.X, iris.y.astype(object)), (iris.X.tolist(), list(iris.y))]
    table = ts.compare([ts.SVC()], sources, tune=False, cv=iter(ts.stratified_folds(iris.y))).table()
    assert table.datasets == ("iris", "own", "data set 3", "data set 4")
    assert len(set(table.mean.ravel())) == 1 and table.mean.min() > 0.9


@pytest.mark.parametrize("backend", ["loky", "threading", "multiprocessing", "sequential"])
def test_every_backend_gives_the_same_records_and_warnings(backend, tmp_path):
    def noisy(X, y, rng):
        if rng.random() < 0.5:
            warnings.warn("noise", stacklevel=1)
        return X + rng.normal(size=X.shape), y

    def run(**settings):
        models = [ts.GridSearch(ts.SVC(), GRID), KNeighborsClassifier(), KNeighborsClassifier(99)]
        return ts.compare(models, blobs(), cv=3, repeats=2, alter=noisy, **settings)

    expected, filters = run(), list(warnings.filters)
    with joblib.parallel_config(backend=backend, n_jobs=2):
        for result in run(), run(n_jobs=2, cache=tmp_path):
            assert without_times(result) == without_times(expected)
            assert result.problems() == expected.problems() and len(result.problems()) == 2
    assert warnings.filters == filters and len(list(tmp_path.iterdir())) == 12


def test_the_optimistic_choice_on_a_default_grid_ignores_an_alteration_that_changes_nothing():
    plain, altered = (
        ts.compare([ts.LSTSVM()], blobs(), cv=3, estimate="optimistic", alter=alter)
        for alter in (None, lambda X, y, rng: (X, y))
    )
    assert without_times(plain) == without_times(altered) and plain.records[0]["params"]


def test_warnings_are_collected_and_a_detector_needs_its_own_labels():
    def warn(X, y, rng):
        warnings.warn("look\nout", stacklevel=1)
        return X, y

    result = ts.compare([ts.SVC(), ts.SVDD()], {"d": blobs()}, tune=False, alter=warn)
    assert result.cautions == ["SVC warned on d: look out"]
    assert "+1 for normal rows" in result.failures[0].message


def test_without_scaling_a_pipeline_may_fill_the_gaps_itself():
    X, y = blobs()
    X[::7, 1] = np.nan
    own = ts.compare([reference(KNeighborsClassifier())], (X, y), standardize=False)
    assert own.table().mean == ts.compare([KNeighborsClassifier()], (X, y)).table().mean


def test_a_prediction_that_is_no_label_is_a_failure():
    result = ts.compare([KMeans(5, random_state=0)], blobs())
    assert "not a label" in result.failures[0].message


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"models": []}, "no models"),
        ({"models": [ts.SVC]}, "must be a classifier"),
        ({"models": [ts.SVC(), ts.SVC()]}, "both be called"),
        ({"datasets": []}, "no data sets"),
        ({"datasets": ["irs"]}, "did you mean iris"),
        ({"datasets": ["iris", "iris"]}, "both called"),
        ({"datasets": {"short": (np.eye(3), [0, 1])}}, "short: y must hold"),
        ({"grids": {"svm": GRID}}, "models' names"),
        ({"cv": 1000}, "iris: Cannot make"),
        ({"scoring": "auc"}, "scoring must be"),
        ({"repeats": 0}, "repeats must be"),
    ],
)
def test_mistakes_are_named(changes, words):
    with pytest.raises(ValueError, match=words):
        ts.compare(**{"models": [ts.SVC()], "datasets": ["iris"]} | changes)


def test_what_several_models_say_is_given_once_with_their_names():
    def warn(X, y, rng):
        for message in "first", "second":
            warnings.warn(message, stacklevel=1)
        return X, y

    models = {"a": ts.SVC(), "b": ts.LSTSVM(), "c": ts.SVDD(), "d": ts.SVDD()}
    result = ts.compare(models, {"p": blobs(), "q": blobs(1)}, cv=2, tune=False, alter=warn, estimate="both")
    assert result.cautions == [f"a, b warned on {name}: first (and 1 other warning)" for name in "pq"]
    assert [line.partition(":")[0] for line in result.problems()[:-2]] == [
        f"c, d failed on {n}" for n in "pq"
    ]
