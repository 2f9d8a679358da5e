PYTHON ?= python3
INSTALLED := .venv/.installed
PIP_INSTALL := .venv/bin/pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: setup demo test lint benchmarks

setup: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Fairtick needs Python 3.11 or later: make PYTHON=python3.11")'
	test -x .venv/bin/pip || $(PYTHON) -m venv .venv
	$(PIP_INSTALL) --editable '.[dev]'
	@touch $@

demo: setup
	.venv/bin/fairtick demo

test: setup
	.venv/bin/pytest --numprocesses 2 --dist loadgroup --no-loadscope-reorder

lint: setup
	.venv/bin/ruff check
	.venv/bin/ruff format --check
	.venv/bin/mypy
	.venv/bin/lint-imports

benchmarks: setup
	$(PIP_INSTALL) --editable '.[dev,peers]'
	.venv/bin/python -m benchmarks $(ONLY)
