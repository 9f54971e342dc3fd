# `make run` and `make test` each do all that they need on a fresh clone.

# Python 3.11 comes first, because only there does PyBullet come ready-built.
PYTHON ?= $(shell for name in python3.11 python3 python3.15 python3.14 python3.13 python3.12; do \
	$$name -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo $$name && break; done)
BIN := .venv/bin
INSTALL := $(BIN)/pip install -q -c requirements.lock
FOR_RUNNING := .venv/.installed
FOR_DEVELOPING := .venv/.installed-dev
TEXTS := assets/translations
NODE_BIN := .ci/node_modules/.bin
FOR_THE_PAGE := .ci/node_modules/.installed
# Idle BLAS threads spin, and would take the other worker's core.
PYTEST := OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -q -n 2 --dist worksteal

.PHONY: run test test-long quick lint platform-check wheel-check bounds-check figures translations lock system system-for-tests

run: system $(FOR_RUNNING)
	@if $(BIN)/python -c 'import sys, turmbau.base.system as s; sys.exit(not s.has_display())'; then $(BIN)/turmbau; \
	else echo "There is no display, so here is the demo."; $(BIN)/turmbau demo; fi

test: system-for-tests $(FOR_DEVELOPING)
	$(PYTEST) -m "not long"

# Whole games, studies and the manual's commands. CI runs them too.
test-long: system-for-tests $(FOR_DEVELOPING)
	$(PYTEST) -m long

# For everyday work: under a minute.
quick: system-for-tests $(FOR_DEVELOPING)
	$(PYTEST) -m "not slow and not long"

lint: $(FOR_DEVELOPING) $(FOR_THE_PAGE)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(NODE_BIN)/biome ci --error-on-warnings --config-path .ci assets/page
	$(NODE_BIN)/tsc --project .ci

# No platform may need a compiler.
platform-check: $(FOR_DEVELOPING)
	bash .ci/check-platforms $(BIN)/python

# The wheel must work away from the checkout, assets included.
wheel-check: system-for-tests $(FOR_RUNNING)
	rm -rf dist && $(BIN)/pip wheel -q --no-deps -w dist .
	bash .ci/check-install $(BIN)/python -c requirements.lock dist/*.whl

# Run it after changing a dependency's bound. It takes as long as the tests, so CI leaves it out.
bounds-check: system-for-tests $(FOR_DEVELOPING)
	bash .ci/check-lower-bounds $(BIN)/python -n 2

# Reruns every published figure, which takes one to three hours.
figures: system-for-tests $(FOR_DEVELOPING)
	$(BIN)/pip install -q -e ".[benchmarks]"
	$(BIN)/python benchmarks/everything.py

# Collects the texts, merges them into the catalogue, and compiles that.
translations: $(FOR_DEVELOPING)
	$(BIN)/pybabel -q extract -F $(TEXTS)/babel.toml --no-default-keywords -k tr --no-location --sort-output \
		--project turmbau --msgid-bugs-address turmbau -o .venv/turmbau.pot .
	$(BIN)/pybabel -q update -D turmbau -d $(TEXTS) -i .venv/turmbau.pot --no-wrap --no-fuzzy-matching \
		--ignore-obsolete --ignore-pot-creation-date
	$(BIN)/pybabel -q compile -D turmbau -d $(TEXTS)

lock: | system
	@test -x $(BIN)/uv || { $(PYTHON) -m venv .venv && $(INSTALL) uv; }
	$(BIN)/uv pip compile -q --universal --python-version 3.11 --extra dev --no-header --no-annotate \
		pyproject.toml -o requirements.lock

system:
	@sh .ci/system-packages "$(PYTHON)"

system-for-tests:
	@sh .ci/system-packages "$(PYTHON)" --tests

$(FOR_RUNNING): pyproject.toml requirements.lock | system
	$(PYTHON) -m venv .venv
	$(INSTALL) -e .
	$(BIN)/python -m compileall -q src
	@touch $@

$(FOR_DEVELOPING): $(FOR_RUNNING)
	$(INSTALL) -e ".[dev]"
	@touch $@

$(FOR_THE_PAGE): .ci/package-lock.json
	@sh .ci/system-packages "$(PYTHON)" --lint
	npm ci --prefix .ci --silent --no-audit --no-fund
	@touch $@
