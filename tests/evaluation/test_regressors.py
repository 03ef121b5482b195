"""Regressors in the measures, `compare`, the report, the plots and the command line."""

import csv

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from sklearn import metrics, svm
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import twinsphere as ts
from twinsphere import plots
from twinsphere.cli import main
from twinsphere.report import write_report

rng = np.random.default_rng(0)
X = rng.normal(size=(45, 2))
y = np.sin(X[:, 0]) + X[:, 1] + 0.1 * rng.normal(size=len(X))
SETS = {"prices": (X, 1e5 * y + 4e5), "grams": (X[::-1], 1e-3 * y[::-1]), "years": (X, y + 2000)}
THEIRS = {"r2": metrics.r2_score, "rmse": metrics.root_mean_squared_error, "mae": metrics.mean_absolute_error}
SPLITS = KFold(3)


@pytest.fixture(scope="module")
def result():
    models = {"TSVR": ts.TSVR(), "Ridge": Ridge(30), "Mean": DummyRegressor()}
    return ts.compare(models, SETS, cv=SPLITS, tune=False, scoring="rmse", repeats=2)


@pytest.mark.parametrize("name", THEIRS)
@pytest.mark.parametrize("weights", [None, rng.random(len(y))], ids=["plain", "weighted"])
def test_the_measures_equal_scikit_learns(name, weights):
    for true, predicted in (
        (y, X[:, 1]),
        (1e6 + y, 1e6 - y),
        (0 * y, y),
        (0 * y, 0 * y),
        (y > 0, y.round().astype(int)),
    ):
        expected = THEIRS[name](true, predicted, sample_weight=weights)
        assert getattr(ts, name)(true, predicted, weights) == pytest.approx(expected, rel=1e-9)
    assert getattr(ts, name)(y[:, None], X[:, 1]) == getattr(ts, name)(y, X[:, 1])


@pytest.mark.parametrize(
    ("true", "predicted", "cause"),
    [
        ([1, 2], [1], "y_pred has 1"),
        ([1, 2], [1, np.nan], "y_pred.*NaN"),
        (["a", "b"], [1, 2], "numbers"),
        ([1], [1], "two rows"),
    ],
)
def test_bad_arguments_of_a_measure(true, predicted, cause):
    with pytest.raises(ValueError, match=cause):
        ts.r2(true, predicted)


@pytest.mark.parametrize("name", THEIRS)
def test_the_table_measures_the_pooled_predictions(result, name):
    for dataset, (rows, target) in SETS.items():
        predicted = cross_val_predict(make_pipeline(StandardScaler(), Ridge(30)), rows, target, cv=SPLITS)
        assert result.table(name)[dataset, "Ridge"] == pytest.approx(THEIRS[name](target, predicted))
    first = next(r for r in result.records if (r["dataset"], r["model"]) == ("years", "Ridge"))
    assert first[name] == pytest.approx(THEIRS[name](target[:15], predicted[:15]))
    assert result.friedman(name).mean_ranks.tolist() == [1, 2, 3]
    assert all([best for _, best in cells] == [True, False, False] for _, cells in result.table(name).rows())


def test_errors_keep_four_digits_and_have_no_mean(result):
    table = result.table()
    assert [name for name, _ in table.rows()] == list(SETS) and "lower is better" in table.caption
    shown = [[float(text.split(" ±")[0]) for text, _ in cells] for _, cells in table.rows()]
    np.testing.assert_allclose(shown, table.mean, rtol=5e-4)
    assert result.table("r2").rows()[-1][0] == "Mean" and "%" not in repr(result.table("r2"))
    with pytest.raises(ValueError, match="measure must be 'r2'"):
        result.table("accuracy")


def test_the_report_is_ranked_the_right_way_by_the_command(result, tmp_path, capsys):
    write_report(result, tmp_path)
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "TSVR has the best mean rank" in page and "MAE" in page and "classes" not in page
    assert rf"\textbf{{{result.table()['prices', 'TSVR']:.0f}" in (tmp_path / "scores.tex").read_text("utf-8")
    first = next(csv.DictReader((tmp_path / "measures.csv").read_text("utf-8-sig").splitlines()))
    assert float(first["mae"]) == result.table("mae")["prices", "TSVR"]
    assert not main(["rank", str(tmp_path)])
    assert capsys.readouterr().out == f"Lower scores are better.\n{result.friedman().summary()}\n"


@pytest.mark.parametrize("alter", [None, lambda X, y, rng: (X, y)])
@pytest.mark.parametrize("scoring", THEIRS)
def test_tuning_goes_the_right_way_and_the_cache_keeps_it(scoring, alter, tmp_path):
    def run():
        search = ts.GridSearch(Ridge(), {"alpha": [1e4, 0.1, 1e3]})
        return ts.compare(
            search, (X, 1e-14 * y), cv=2, scoring=scoring, estimate="both", alter=alter, cache=tmp_path
        )

    first, again = run(), run()
    assert [record["params"] for record in first.records] == [{"alpha": 0.1}] * 4
    assert again.n_cached == 4 and again.records == first.records and repr(again) == repr(first)
    assert first.protocol[0].startswith("Shuffled 2-fold")


@pytest.mark.parametrize(
    ("models", "datasets", "options", "cause"),
    [
        ([ts.SVR(), ts.SVC()], "iris", {}, r"regressors \(SVR\).*classifiers \(SVC\)"),
        ([ts.GridSearch(Ridge(), {}), svm.SVC()], "iris", {}, r"regressors \(Ridge\)"),
        ([ts.SVR()], "iris", {}, "does not hold numbers"),
        ([ts.SVC()], "diabetes", {}, "needs a regressor"),
        ([ts.SVR()], "diabetes", {"scoring": "f1"}, "scoring must be 'r2'"),
        ([ts.SVC()], "iris", {"scoring": "rmse"}, "scoring must be 'accuracy'"),
    ],
)
def test_tasks_are_not_mixed(models, datasets, options, cause):
    with pytest.raises(ValueError, match=cause):
        ts.compare(models, datasets, **options)


@pytest.mark.parametrize("name", SETS)
@pytest.mark.parametrize("options", ["--model svr --no-tune", "--model tsvr --scoring mae --set sigma=2"])
def test_fit_and_predict(name, options, tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows, target = SETS[name]
    frame = pd.DataFrame({"a": rows[:, 0], "b": rows[:, 1], "price": target})
    frame[:35].to_csv("train.csv", index=False)
    frame[35:].to_csv("new.csv", index=False)
    assert not main(f"fit train.csv --label price --out m {options}".split())
    assert not main(["predict", "m", "new.csv"])
    assert metrics.r2_score(target[35:], np.array(capsys.readouterr().out.split(), dtype=float)) > 0.8


def test_the_named_models_decide_how_a_target_is_read(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "target": (y > 0) + 1}).to_csv("marks.csv", index=False)
    for models, title in ("svr,tsvr", "R²"), ("svc", "Accuracy"):
        assert not main(f"compare marks.csv --models {models} --no-tune --jobs 1".split())
        assert capsys.readouterr().out.startswith(title)
    assert main(["compare", "marks.csv", "--models", "svr,svc"])
    assert "name models of one kind" in capsys.readouterr().err


def drawn(ax):
    plt.close(ax.figure)
    return {artist.get_gid(): artist for artist in ax.get_children()}


@pytest.mark.parametrize(
    "model", [ts.GridSearch(ts.SVR(epsilon=0.3), {"C": [1]}), svm.SVR(epsilon=0.3)], ids=repr
)
def test_the_curve_has_its_tube_and_the_rows_outside_are_ringed(model):
    rows = 5 * X[:, 1:] + 100
    parts = drawn(plots.regression_fit(model.fit(rows, y), rows, y, support_vectors=True))
    across, curve = parts["fit"].get_data()
    np.testing.assert_allclose(curve, model.predict(across[:, None]))
    edge = parts["tube"].get_paths()[0].vertices
    np.testing.assert_allclose(np.abs(edge[:, 1] - model.predict(edge[:, :1])), 0.3)
    assert set(parts["support vectors"].get_offsets()[:, 1]) == set(
        y[np.abs(model.predict(rows) - y) > 0.298]
    )
    with pytest.raises(ValueError, match="fitted on"):
        plots.regression_fit(model, rows[::-1], y, support_vectors=True)


def test_the_bounds_and_predicted_against_true():
    model = ts.TSVR().fit(X[:, 1:], y)
    edge = drawn(plots.regression_fit(model, X[:, 1:], y))["bounds"].get_paths()[0].vertices
    assert np.abs(model.function_values(edge[:, :1]) - edge[:, 1:]).min(axis=1).max() < 1e-9
    points = drawn(plots.regression_fit(model.fit(X, y), X, y))["rows"].get_offsets()
    np.testing.assert_allclose(points, np.column_stack([y, model.predict(X)]))
    with pytest.raises(ValueError, match="regression_fit"):
        plots.decision_regions(model, X, y)
    with pytest.raises(ValueError, match="regressor"):
        plots.regression_fit(ts.SVC().fit(X, y > 0), X, y)


def test_wilcoxons_test_of_an_error_says_that_the_units_differ():
    sets = {"metres": (X, X[:, 0]), "millimetres": (X, 1000 * X[:, 0])}
    result = ts.compare([Ridge(), DummyRegressor()], sets, cv=2)
    assert "units" in result.wilcoxon("rmse").summary() and "units" not in result.wilcoxon("r2").summary()
