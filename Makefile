# Each target sets up what it needs. The machine has to have only Python 3.11 or later.
PYTHON ?= python3
VENV ?= .venv
TESTS ?= tests
SOURCE ?= --editable '.[pydata,dev]'
BIN := $(abspath $(VENV))/bin
UV := UV_NATIVE_TLS=1 $(BIN)/uv --quiet
export PATH := $(BIN):$(PATH)
# Without bytecode, each of the many servers that the tests start would compile all of its libraries again.
unexport PYTHONDONTWRITEBYTECODE
SUDO := $(if $(filter 0,$(shell id -u)),,sudo)
APT = $(SUDO) apt-get update -qq && $(SUDO) apt-get install -y -qq $(1)

.PHONY: run test lint bench browser nginx

run: $(VENV)/installed
	-@$(BIN)/pls install-browser
	$(BIN)/jupyter lab $(if $(SUDO),,--allow-root) $(ARGS)

test: browser node_modules/installed nginx
	$(BIN)/pytest -q -n 2 --dist loadfile $(TESTS)

lint: $(VENV)/installed node_modules/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/mkdocs build --quiet --site-dir $(VENV)/site
	npm run lint

# The other project needs Python 3.12, and an environment of its own.
bench: browser
	$(UV) venv --allow-existing --python $(or $(RIVAL_PYTHON),3.12) $(VENV)-rival
	$(UV) pip install --compile-bytecode --python $(VENV)-rival panel-live-server==0.5.0 'fastmcp<4' 'linkify-it-py<3' \
		matplotlib plotly seaborn altair datashader
	$(BIN)/python -m tests.benchmarks --rival $(VENV)-rival $(ARGS)

browser: $(VENV)/installed
	@$(BIN)/pls install-browser || { $(call APT,chromium); }

# Only the tests behind a proxy need it, and they are skipped without it.
nginx:
	-@command -v nginx >/dev/null || test -x /usr/sbin/nginx || { $(call APT,nginx-light); }

node_modules/installed: package-lock.json | $(VENV)/installed
	$(BIN)/npm ci --ignore-scripts --no-audit --no-fund --loglevel=error
	touch $@

$(VENV)/installed: pyproject.toml $(wildcard package.json labextension/*/* mcpapp/*.* mcpapp/src/*.* mcpapp/src/*/*)
	test -x $(BIN)/uv || { $(PYTHON) -m venv $(VENV) && $(BIN)/pip install --quiet uv; }
	$(UV) pip install --python $(BIN)/python --reinstall-package jupyter-panel-live-server \
		$(SOURCE)
	touch $@
