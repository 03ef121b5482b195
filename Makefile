# Every target creates the virtual environment that it needs.
PYTHON ?= python3
BIN := .venv/bin
ON_NUMPY := tests/models/test_known_values.py tests/models/test_primals.py tests/solvers/test_exact.py \
	tests/solvers/test_ridge.py tests/primal/test_landmarks.py tests/test_neighbours.py

.PHONY: demo test test-browser lint wheel lab site chapters claims handouts bench

demo: .venv/library
	$(BIN)/twinsphere demo

test: lint site wheel
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -q -n 2 --dist loadfile --nbval --ignore tests/browser tests chapters/*.ipynb

# The playground in Chromium, and the models' tests on the browser's version of linalg.py.
test-browser: .venv/everything
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -q -n 2 --dist loadfile tests/browser
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -q -n 2 -p numpy_linalg $(ON_NUMPY)

lint: .venv/everything
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

wheel: .venv/everything
	$(BIN)/python tools/check_wheel.py

lab: .venv/everything
	$(BIN)/python tools/lab.py

site: .venv/everything
	$(BIN)/mkdocs build --strict

chapters: .venv/everything
	$(BIN)/python tools/rebuild_notebooks.py

claims: .venv/everything
	$(BIN)/python tools/claims_page.py

handouts: .venv/everything
	$(BIN)/python -m assignments handouts

bench: .venv/everything
	$(BIN)/python -m benchmarks

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/library: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet -e .
	touch $@

.venv/everything: pyproject.toml requirements.txt | $(BIN)/python
	$(BIN)/pip install --quiet -r requirements.txt
	touch $@ .venv/library
