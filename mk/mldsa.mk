# ML-DSA and X-Wing. See docs/services/mldsa.md and docs/services/keys.md.

MLDSA_SETS := 44 65 87

.PHONY: bench-mldsa ct-mldsa ct-mldsa-full proofs-mldsa proofs-mldsa-full

bench-mldsa: setup ## count ML-DSA's and X25519's instructions, into build/mldsa.json
	@$(PARTITIONER) doctor --prepare release --quiet
	$(PYTHON) -m bench.mldsa $(BENCH_FLAGS)

ct: ct-mldsa
proofs: proofs-mldsa
proofs-full: proofs-mldsa-full

MLDSA_MATRIX = $(PARTITIONER) ct ct-tests/mldsa.split --quick

ct-mldsa: ct-setup ## check constant time of the ML-DSA and X-Wing services
	set -e; for service in $(MLDSA_SETS:%=mldsa%) xwing; do $(PARTITIONER) ct spec/$$service.split; done

ct-mldsa-full: ct-setup ## check ML-DSA under every compiler, level and target
	set -e; for set in $(MLDSA_SETS); do \
		$(MLDSA_MATRIX) -D MLDSA_SET=$$set --backend neon --target aarch64; \
		$(MLDSA_MATRIX) -D MLDSA_SET=$$set --backend portable --matrix; \
	done

PROVE_INTERFACE = $(PARTITIONER) prove --backend portable --skip secrecy --skip safety

proofs-mldsa: setup packages-proofs ## prove ML-DSA-65's interface, and run Eva on its code
	$(PROVE_INTERFACE) spec/mldsa65.split
	$(PYTHON) proofs/frama-c/identity.py 65

proofs-mldsa-full: setup packages-proofs ## the same for every set, and X-Wing's interface
	set -e; for service in $(MLDSA_SETS:%=mldsa%) xwing; do $(PROVE_INTERFACE) spec/$$service.split; done
	$(PYTHON) proofs/frama-c/identity.py $(MLDSA_SETS)
