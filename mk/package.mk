# The installable package. See docs/installing.md.

.PHONY: wheel test-package

wheel: setup ## build a wheel that carries the analyzer, into build/wheel/
	rm -rf build/wheel
	$(PYTHON) -m pip wheel --quiet --disable-pip-version-check --no-deps --wheel-dir build/wheel .

test-package: setup packages-package ## install the wheel and a git URL afresh, and use them on the board
	@$(PARTITIONER) doctor --prepare board --quiet
	$(PYTHON) -m pytest -ra tests/package $(PYTEST_FLAGS)
