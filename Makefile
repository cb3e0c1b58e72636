# Every target installs what it needs. `make help` lists them.

PYTHON := .venv/bin/python
PARTITIONER := .venv/bin/partitioner
SYSTEM_PYTHON ?= /usr/bin/python3
JOBS ?= $(shell nproc)

# The service that `generate`, `ta` and `install` work on: a name in spec/.
SERVICE ?= mlkem768
SPEC = spec/$(SERVICE).split
BUILD_DIR ?= build/$(SERVICE)

.DEFAULT_GOAL := help
.DELETE_ON_ERROR:
.PHONY: help setup generate ta test test-long lint clean FORCE

help:
	@sed -n 's/^\([a-z-]*\):.*## /\1|/p' $(MAKEFILE_LIST) | \
		while IFS='|' read -r target does; do printf 'make %-12s %s\n' "$$target" "$$does"; done

packages-%: FORCE
	@scripts/install-packages $*

.venv/installed: pyproject.toml | packages-base
	test -x $(PYTHON) || $(SYSTEM_PYTHON) -m venv .venv
	$(PYTHON) -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@

setup: .venv/installed ## install what is missing, and build the analyzer
	@$(PARTITIONER) doctor --prepare analyzer --quiet

generate: setup ## analyse and split SERVICE (default: mlkem768) into generated/
	$(PARTITIONER) generate $(SPEC)

ta: setup ## build and sign SERVICE's TA, and its host library, in build/
	$(PARTITIONER) build $(SPEC) --build-dir $(BUILD_DIR) $(BUILD_FLAGS)

test: setup packages-test packages-armv7 ## run the tests, on the board too
	@$(PARTITIONER) doctor --prepare board --prepare armv7 --quiet
	$(PYTHON) -m pytest -n $(JOBS) --dist loadfile --no-loadscope-reorder -ra $(PYTEST_FLAGS)

test-long: ## run the tests of tests/long_tests.txt, which `make test` skips
	$(MAKE) --no-print-directory test PYTEST_FLAGS="--long -m long $(PYTEST_FLAGS)"

lint: setup packages-test packages-lint ## check the format, types and style of all code
	$(PYTHON) scripts/lint.py

clean: ## remove what was built; the board stays cached
	rm -rf build

include $(wildcard mk/*.mk)
