PYTHON ?= python3
VAULT ?= docs
Q ?= how do I keep a note private

BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: demo test lint install

# Read through the environment, so that the shell never parses a query or a path.
demo: export DEMO_VAULT := $(value VAULT)
demo: export DEMO_QUERY := $(value Q)
demo: .venv/installed
	@RECALL_HOME="$$(mktemp -d)" && export RECALL_HOME && trap 'rm -rf "$$RECALL_HOME"' EXIT && \
	$(BIN)/recall ingest -- "$$DEMO_VAULT" && echo && $(BIN)/recall search --top-k 5 -- "$$DEMO_QUERY"

test: install
	$(BIN)/python -m pytest

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install: .venv/installed-dev

.venv/installed: pyproject.toml | $(BIN)
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

.venv/installed-dev: pyproject.toml | $(BIN)
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	@touch $@ .venv/installed

$(BIN):
	$(PYTHON) -m venv .venv
