PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test lint docs bench schema picture

demo: $(VENV)/.has-demo
	@$(BIN)/python scripts/demo.py

test: $(VENV)/.has-dev .venv-others/.has-others tests/node/node_modules
	$(BIN)/python -m pytest -n auto -q -rs

lint: $(VENV)/.has-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo

docs: $(VENV)/.has-dev
	NO_MKDOCS_2_WARNING=true DISABLE_MKDOCS_2_WARNING=true $(BIN)/mkdocs build --strict

bench: $(VENV)/.has-bench
	command -v lychee >/dev/null || test -x .venv-lychee/bin/lychee || \
		micromamba create --quiet --yes --prefix "$(CURDIR)/.venv-lychee" --channel conda-forge lychee
	$(BIN)/python -m benchmarks $(ONLY)

schema: $(VENV)/.has-demo
	$(BIN)/python scripts/write_schema.py

picture: $(VENV)/.has-demo
	$(BIN)/python scripts/write_picture.py

EXTRAS_demo := mkdocs,pelican
EXTRAS_dev := dev
EXTRAS_bench := bench
EXTRAS_others := other-generators

$(addprefix $(VENV)/.has-,demo dev bench) .venv-others/.has-others: pyproject.toml
	test -x $(@D)/bin/python || $(PYTHON) -m venv $(@D)
	$(@D)/bin/python -m pip install --quiet --editable ".[$(EXTRAS_$(subst .has-,,$(@F)))]"
	@touch $@

# Without npm, the tests against Netlify's and Cloudflare's engines are skipped.
tests/node/node_modules: tests/node/package-lock.json
	if command -v npm >/dev/null; then cd tests/node && npm ci --loglevel=error; fi
