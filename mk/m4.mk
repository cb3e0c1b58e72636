# PERK on the emulated Cortex-M4. See docs/studies/perk.md.

RUNS ?= 10

.PHONY: profile-perk

profile-perk: setup packages-test ## profile PERK on Cortex-M4, beside the published shares
	@$(PARTITIONER) doctor --prepare board --quiet
	$(PYTHON) -m services.perk.m4.compare --runs $(RUNS)
