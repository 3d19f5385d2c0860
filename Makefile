# Each target installs what it needs into .venv, so Python 3.11 to 3.14 and make are enough.
PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: demo test lint docs bench

demo: .venv/demo-installed
	$(BIN)/dsm demo

test: .venv/dev-installed
	$(BIN)/pytest --numprocesses auto --dist worksteal

lint: .venv/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/dev-installed
	$(BIN)/python docs/generate.py

bench: .venv/bench-installed
	$(BIN)/python benchmarks/all.py $(SHARDS)

.venv/pyvenv.cfg:
	$(PYTHON) -m venv .venv

.venv/%-installed: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[$*]"
	touch $@
