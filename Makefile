PYTHON ?= python3
VAULT ?= docs
Q ?= how do I pass a message to another agent

BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: demo test lint docs install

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

docs: install
	$(BIN)/python docs/commands.py > docs/commands.md

install: .venv/installed-dev

.venv/installed: pyproject.toml | $(BIN)
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

.venv/installed-dev: pyproject.toml | $(BIN)
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	@touch $@ .venv/installed

$(BIN):
	$(PYTHON) -m venv .venv
