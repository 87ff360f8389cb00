# Each target sets up what it needs. The machine has to have only Python 3.11 or later.
PYTHON ?= python3
VENV ?= .venv
TESTS ?= tests
BIN := $(abspath $(VENV))/bin
UV := UV_NATIVE_TLS=1 $(BIN)/uv --quiet
SUDO := $(if $(filter 0,$(shell id -u)),,sudo)

.PHONY: run test lint bench browser

run: $(VENV)/installed
	-@$(BIN)/pls install-browser
	$(BIN)/jupyter lab $(if $(SUDO),,--allow-root) $(ARGS)

test: browser
	$(BIN)/pytest -q -n 2 --dist loadfile $(TESTS)

lint: $(VENV)/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	PATH="$(BIN):$$PATH" npm run lint

# The other project needs Python 3.12, and an environment of its own.
bench: browser
	$(UV) venv --allow-existing --python $(or $(RIVAL_PYTHON),3.12) $(VENV)-rival
	$(UV) pip install --compile-bytecode --python $(VENV)-rival panel-live-server==0.5.0 'fastmcp<4' 'linkify-it-py<3' \
		matplotlib plotly seaborn altair datashader
	$(BIN)/python -m tests.benchmarks --rival $(VENV)-rival $(ARGS)

browser: $(VENV)/installed
	@$(BIN)/pls install-browser || { $(SUDO) apt-get update -qq && $(SUDO) apt-get install -y -qq chromium; }

$(VENV)/installed: pyproject.toml $(wildcard package.json labextension/*/*)
	test -x $(BIN)/uv || { $(PYTHON) -m venv $(VENV) && $(BIN)/pip install --quiet uv; }
	$(UV) pip install --compile-bytecode --python $(BIN)/python --reinstall-package jupyter-panel-live-server \
		--editable '.[pydata,dev]'
	touch $@
