# PERK. See docs/studies/perk.md.

PERK_SETS := fast-3 short-3
perk_spec = services/perk/perk-128-$(1).split

.PHONY: bench-perk ct-perk ct-perk-full proofs-perk

# For `make generate`, `make ta` and `make install`.
ifneq ($(filter $(SERVICE),$(PERK_SETS:%=perk-128-%)),)
SPEC = services/perk/$(SERVICE).split
endif

bench-perk: setup ## count PERK's instructions with and without NEON, into build/perk.json
	$(PYTHON) -m bench.perk $(BENCH_FLAGS)

ct: ct-perk
proofs: proofs-perk

ct-perk: ct-setup ## check constant time of PERK: fast-3, short-3's IR, and a planted leak
	$(PARTITIONER) ct $(call perk_spec,fast-3)
	$(PARTITIONER) ct $(call perk_spec,short-3) --only static
	$(PYTHON) -m pytest -q tests/perk/control_ct.py

ct-perk-full: ct-setup packages-armv7 ## trace every input of both PERK services, and the other back ends
	$(PARTITIONER) ct $(call perk_spec,fast-3) --all-inputs
	$(PARTITIONER) ct $(call perk_spec,short-3) --all-inputs
	$(PARTITIONER) ct $(call perk_spec,fast-3) --backend portable
	$(PARTITIONER) ct $(call perk_spec,fast-3) --backend portable --target cortex-m4 --level O2 --quick
	$(PARTITIONER) ct $(call perk_spec,fast-3) --ta-target armv7 --target cortex-m4 --level O2 --quick

proofs-perk: setup packages-proofs ## prove the interfaces of both PERK services
	set -e; for set in $(PERK_SETS); do \
		$(PARTITIONER) prove $(call perk_spec,$$set) --skip secrecy --skip safety \
			--build-dir build/perk-128-$$set; \
	done
	PYTHONPATH=proofs/frama-c $(PYTHON) -m pytest -q tests/perk/control_proofs.py
