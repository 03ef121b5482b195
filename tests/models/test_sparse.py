"""Sparse rows give the model that the same rows give as an array."""

import tracemalloc

import numpy as np
import pytest
from scipy import sparse
from sklearn import svm
from sklearn.base import clone
from sklearn.metrics import pairwise

import twinsphere as ts
from oracles_samples import EVERY_MODEL, configured, labels_for
from twinsphere import membership
from twinsphere.kernels import Kernel, scale_sigma
from twinsphere.neighbours import nearest_neighbours
from twinsphere.primal import dual, sparse_gram


def words(n=75, d=400, n_classes=3, seed=0):
    """Rows with a few full columns and many nearly empty ones. Each class favours some."""
    rng, y = np.random.default_rng(seed), np.arange(n) % n_classes
    chance = 1.5 / (2 + np.arange(d)) * (1 + 2 * (np.arange(d) % n_classes == y[:, None]))
    return rng.uniform(-0.3, 1, (n, d)) * (rng.random((n, d)) < chance), y


X, Y = words()
NEW = words(20, seed=1)[0]


def assert_same(one, other, atol=1e-6):
    expected = other.function_values(NEW)
    for rows in NEW, sparse.csr_array(NEW):
        for model in one, other:
            np.testing.assert_allclose(model.function_values(rows), expected, atol=atol * abs(expected).max())
    np.testing.assert_allclose(one.scales_, other.scales_, rtol=10 * atol)


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("model", [*EVERY_MODEL, ts.SVR(), ts.TSVR()], ids=repr)
def test_every_model_fits_sparse_rows_as_dense_ones(model, kernel):
    model, y = configured(model, kernel=kernel), labels_for(model, Y)
    one, other = clone(model).fit(sparse.csr_matrix(X), y), model.fit(X, y)
    assert_same(one, other)
    np.testing.assert_allclose(one.predict(sparse.coo_array(NEW)), other.predict(NEW), atol=1e-6)
    assert kernel == "linear" or sparse.issparse(one.basis_)


@pytest.mark.parametrize(
    "model",
    [
        ts.SVC(),
        ts.NuSVC(),
        ts.TWSVM(),
        ts.LSTSVM(),
        ts.LSSVM(),
        ts.LSVM(),
        ts.LSHSMCSVM(),
        ts.HAMBSVM(),
        ts.SVDD(),
        ts.TSVR(),
    ],
    ids=repr,
)
def test_conjugate_gradients_reach_the_same_optimum(model, monkeypatch):
    monkeypatch.setattr("twinsphere.solvers.matrix_free.NARROW", 0)
    monkeypatch.setattr(dual, "FORMED_ROWS", 0)
    monkeypatch.setattr(sparse_gram, "FORMED_ROWS", 0)
    monkeypatch.setattr("twinsphere.solvers.exact.is_small", lambda size, hessian: False)
    model, weights = configured(model, kernel="linear"), 1 + Y % 2
    one = clone(model).fit(sparse.csr_array(X), Y, weights)
    monkeypatch.undo()
    assert_same(one, model.fit(X, Y, weights), atol=1e-3)
    assert one.duality_gap_ <= 1e-8
    assert getattr(one, "support_", np.zeros(0)).tolist() == getattr(model, "support_", np.zeros(0)).tolist()


def test_free_variables_that_take_turns_reach_libsvms_optimum(monkeypatch):
    monkeypatch.setattr("twinsphere.solvers.exact.MAX_FREE", 200)
    rows, y = words(1050, n_classes=2)
    ours = ts.SVC(C=4.0, sigma=1.0).fit(sparse.csr_array(rows), y).decision_function(NEW)
    theirs = svm.SVC(C=4.0, gamma=0.5, tol=1e-8).fit(sparse.csr_array(rows), y).decision_function(NEW)
    np.testing.assert_allclose(ours, theirs, atol=1e-5)


@pytest.mark.parametrize("kind", [ts.SVC, ts.LSTSVM])
def test_many_rows_with_unscaled_columns(kind):
    rng = np.random.default_rng(0)
    rows = (rng.random((2100, 100)) < 0.04) * 10 ** rng.uniform(-1, 2, 100)
    y = np.sign(rows) @ rng.normal(size=100) + rng.normal(size=2100) > 0
    one, other = (kind(kernel="linear").fit(form, y) for form in (sparse.csr_array(rows), rows))
    np.testing.assert_allclose(one.function_values(rows), other.function_values(rows), atol=1e-3)


@pytest.mark.parametrize(
    "model",
    [
        ts.SVC(kernel="laplace"),
        ts.SVC(kernel="poly"),
        ts.SVC(kernel=pairwise.cosine_similarity),
        ts.TWSVM(n_landmarks=30),
        ts.TWSVM(kernel="linear", solver="sor", tol=1e-12),
        ts.FuzzySVC(membership="degree"),
        ts.ULSTPMSVM(universum=sparse.dok_array(NEW)),
        ts.ULSTPMSVM(universum=NEW, kernel="linear"),
    ],
    ids=range(8),
)
def test_options(model):
    assert_same(clone(model).fit(sparse.csr_array(X), Y), clone(model).fit(X, Y), atol=1e-4)


@pytest.mark.parametrize("form", ["csc", "coo", "lil", "dok", "bsr"])
def test_any_format_and_type(form):
    counts = np.rint(3 * X).astype(np.int8)
    assert_same(ts.SVC().fit(sparse.coo_matrix(counts).asformat(form), Y), ts.SVC().fit(counts, Y))


def test_repeated_entries_add_and_the_users_matrix_is_left_alone():
    rows = sparse.csr_array(([1.0, 0.0, 2.0, 5.0], [1, 0, 1, 0], [0, 3, 4]), shape=(2, 2))
    assert ts.SVC().fit(rows, [0, 1]).support_vectors_.toarray().tolist() == [[0, 3], [5, 0]]
    assert rows.data.tolist() == [1, 0, 2, 5]


def test_a_bad_cell_is_named():
    with pytest.raises(ValueError, match="NaN in row 2, column 1"):
        ts.SVC().fit(sparse.csr_array([[1, 0], [0, 0], [3, np.nan]]), [0, 1, 1])


def test_kernels_equal_scikit_learns():
    rows, offset = sparse.csr_array(X), 1e9 * (np.arange(X.shape[1]) == 0)
    for A, B in (X, NEW), (rows, NEW), (NEW, rows), (rows, rows):
        a, b = (sparse.csr_array(part).toarray() for part in (A, B))
        np.testing.assert_allclose(Kernel("laplace", 4.0)(A, B), pairwise.laplacian_kernel(a, b, 1 / 4))
        np.testing.assert_allclose(Kernel("rbf", 2.0)(A, B), pairwise.rbf_kernel(a, b, 1 / 8))
    moved = sparse.csr_array(X + offset)
    np.testing.assert_allclose(Kernel("rbf", 2.0)(moved, moved), pairwise.rbf_kernel(X, X, 1 / 8), rtol=1e-6)
    table = np.column_stack([np.arange(40) % 2, 20.0 * (np.arange(40) == 3)])
    for form in table, sparse.csr_array(table):
        assert scale_sigma(form, kernel="laplace") == pytest.approx(0.5 + (19.5 + 39 * 0.5) / 40)
    assert scale_sigma(rows, 1.0 + Y) == pytest.approx(scale_sigma(X, 1.0 + Y))


def test_the_default_grid_tunes_the_laplace_width():
    model = ts.SVC(kernel="laplace")
    assert model.default_grid(X)["sigma"][0] == pytest.approx(model.fit(X, Y).kernel_.sigma)


def test_neighbours_break_ties_as_dense_rows_do():
    tied = np.rint(1.5 * words(120, 12)[0] * np.where(np.arange(12) % 3, 1, -1))
    rows = sparse.csr_array(tied)
    np.testing.assert_array_equal(nearest_neighbours(rows, 4), nearest_neighbours(tied, 4))
    np.testing.assert_array_equal(membership.sorted_degree(rows, 3), membership.sorted_degree(tied, 3))


@pytest.mark.parametrize(
    ("model", "cv"),
    [(ts.TWSVM(kernel="linear"), 3), (ts.ULSTPMSVM(C=1.0), 2), (ts.LSTSVM(kernel="linear"), "loo")],
    ids=repr,
)
def test_a_search_scores_sparse_rows_as_dense_ones(model, cv):
    found = ts.GridSearch(model, cv=cv).fit(sparse.csr_array(X), Y)  # cells within ±1 are not scaled
    np.testing.assert_allclose(
        found.scores_, ts.GridSearch(model, cv=cv, standardize=False).fit(X, Y).scores_
    )
    assert found.score(sparse.csc_array(X), Y) == found.score(X, Y)


def test_scaling_keeps_zeros_and_fills_gaps():
    table = np.array([[0.5, 0, 0], [0, -8, np.nan], [0, 2, 6], [0.1, 0, 0]])
    expected = [[0.5, 0, 0], [0, -1, 1 / 3], [0, 0.25, 1], [0.1, 0, 0]]
    scaler = ts.Standardizer().fit(rows := sparse.csr_array(table))
    assert scaler.transform(rows).nnz == rows.nnz
    np.testing.assert_allclose(scaler.transform(rows).toarray(), expected)
    np.testing.assert_allclose(scaler.transform(table), expected)
    centring = ts.Standardizer().fit(table)
    np.testing.assert_array_equal(centring.transform(rows), centring.transform(table))


def test_a_wild_cell_does_not_set_a_sparse_columns_scale():
    column = sparse.csr_array(np.append(np.arange(30) % 5, 9999.0)[:, None])
    with pytest.warns(UserWarning, match="9999 in column 0"):
        assert ts.Standardizer().fit(column).scale_.tolist() == [4]


def test_a_calibrated_search_is_saved_with_sparse_rows(tmp_path):
    model = ts.Calibrated(ts.GridSearch(ts.SVC(), {"C": [1, 4]}, cv=2), 2).fit(sparse.csr_array(3 * X), Y)
    ts.save(model, tmp_path / "model")
    loaded = ts.load(tmp_path / "model")
    inner = loaded.estimator_.best_estimator_
    assert sparse.issparse(inner.basis_) and sparse.issparse(inner.support_vectors_)
    np.testing.assert_allclose(loaded.predict_proba(NEW), model.predict_proba(sparse.csr_array(NEW)))


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("kind", [ts.SVC, ts.RFLSTPMSVM, ts.HAMBSVM])
def test_wide_rows_are_never_made_dense(kind, kernel):
    small, y = words(300)
    rows = sparse.hstack([sparse.csr_array(small), sparse.csr_array((300, 50_000))])  # 120 MB if dense
    tracemalloc.start()
    ts.GridSearch(kind(kernel=kernel), {"C": [1.0]}, cv=2).fit(rows, y).predict(rows)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30e6


@pytest.mark.parametrize("n_classes", [2, 3])
def test_coef_is_scikit_learns(n_classes):
    rows, y = words(n_classes=n_classes)
    theirs = svm.SVC(kernel="linear", tol=1e-9).fit(rows, y).coef_
    np.testing.assert_allclose(
        ts.SVC(kernel="linear").fit(sparse.csr_array(rows), y).coef_, theirs, atol=1e-5
    )


def test_coef_of_other_models():
    theirs = svm.SVR(kernel="linear", tol=1e-9).fit(X, Y).coef_
    np.testing.assert_allclose(ts.SVR(1.0, 0.1, kernel="linear").fit(X, Y).coef_, theirs, atol=1e-5)
    twin = ts.TWSVM(kernel="linear").fit(X, Y)
    np.testing.assert_allclose(NEW @ twin.coef_.T + twin.intercept_, twin.function_values(NEW))
    for model in ts.SVC(kernel="linear"), ts.SVC().fit(X, Y), ts.SVDD(kernel="linear").fit(X):
        assert not hasattr(model, "coef_")


@pytest.mark.parametrize("kind", [ts.TWSVM, ts.LSTSVM, ts.HAMBSVM])
def test_the_linear_grid_reaches_the_large_ridges_that_text_needs(kind):
    assert kind(kernel="linear").default_grid(np.eye(3))["ridge"][-2:] == [4.0, 16.0]
    assert max(kind().default_grid(np.eye(3))["ridge"]) <= 1
