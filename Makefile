PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test lint bench schema

demo: $(VENV)/.has-demo
	@$(BIN)/python scripts/demo.py

test: $(VENV)/.has-dev tests/node/node_modules
	$(BIN)/python -m pytest -n auto -q -rs

lint: $(VENV)/.has-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo

bench: $(VENV)/.has-bench
	command -v lychee >/dev/null || test -x .venv-lychee/bin/lychee || \
		micromamba create --quiet --yes --prefix "$(CURDIR)/.venv-lychee" --channel conda-forge lychee
	$(BIN)/python -m benchmarks $(ONLY)

schema: $(VENV)/.has-demo
	$(BIN)/python scripts/write_schema.py

EXTRAS_demo := mkdocs,pelican
EXTRAS_dev := dev
EXTRAS_bench := bench

$(VENV)/.has-%: pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --editable ".[$(EXTRAS_$*)]"
	@touch $@

# Without npm, the tests against Netlify's engines are skipped.
tests/node/node_modules: tests/node/package-lock.json
	if command -v npm >/dev/null; then cd tests/node && npm ci --loglevel=error; fi
