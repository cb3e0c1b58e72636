.PHONY: libraries

libraries: setup packages-test ## download libraries from Debian, split them, and compare them on the board
	@$(PARTITIONER) doctor --prepare board --quiet
	$(PYTHON) -m pytest -n $(JOBS) -ra --libraries tests/libraries $(PYTEST_FLAGS)
