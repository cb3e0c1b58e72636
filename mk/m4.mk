# PERK on the emulated Cortex-M4. See docs/studies/perk.md.

RUNS ?= 10

.PHONY: profile-perk

profile-perk: setup packages-test packages-armv7 ## profile PERK on Cortex-M4, beside the published shares
	@$(PARTITIONER) doctor --prepare armv7 --quiet
	$(PYTHON) -m services.perk.m4.compare --runs $(RUNS)
