.PHONY: bench bench-check bench-record bench-device

bench: setup ## count ML-KEM's instructions on the board, into build/bench.json
	$(PYTHON) -m bench

bench-check: setup ## fail if a count is more than 3% above bench/baseline.json
	$(PYTHON) -m bench --check $(BENCH_FLAGS)

bench-record: setup ## measure, and rewrite the baseline and the manual's figures
	$(PYTHON) -m bench --record

bench-device: setup ## build the same programs to time a real device
	$(PYTHON) -m bench --device
