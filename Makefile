# `make run` and `make test` each do all that they need on a fresh clone.

# PyBullet ships ready-built only up to Python 3.11; with a newer one it is compiled, which takes minutes.
PYTHON ?= $(shell for name in python3.11 python3; do $$name -c '' 2>/dev/null && echo $$name && break; done)
BIN := .venv/bin
INSTALLED := .venv/.installed

.PHONY: run test lint wheel-check figures lock system system-for-tests

run: system $(INSTALLED)
	@if $(BIN)/python -c 'import sys, turmbau.system as s; sys.exit(not s.has_display())'; then $(BIN)/turmbau; \
	else echo "There is no display, so here is the demo."; $(BIN)/turmbau demo; fi

test: system-for-tests $(INSTALLED)
	$(BIN)/pytest -q -n 2

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The wheel must work away from the checkout, assets included.
wheel-check: system-for-tests $(INSTALLED)
	rm -rf dist && $(BIN)/pip wheel -q --no-deps -w dist .
	bash .ci/check-install $(BIN)/python -c requirements.lock dist/*.whl

# Reruns every published figure, which takes over an hour.
figures: system-for-tests $(INSTALLED)
	$(BIN)/pip install -q -e ".[benchmarks]"
	$(BIN)/python benchmarks/everything.py

lock:
	uv pip compile -q --universal --python-version 3.11 --extra dev --no-header --no-annotate pyproject.toml -o requirements.lock

system:
	@sh .ci/system-packages "$(PYTHON)"

system-for-tests:
	@sh .ci/system-packages "$(PYTHON)" --tests

$(INSTALLED): pyproject.toml requirements.lock | system
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -r requirements.lock
	$(BIN)/pip install -q --no-deps -e .
	$(BIN)/python -m compileall -q src
	@touch $@
