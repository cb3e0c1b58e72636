.PHONY: bench-scaling

bench-scaling: setup ## time the analysis of generated programs of three sizes
	$(PYTHON) -m bench.scaling
