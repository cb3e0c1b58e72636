# EDHOC. See docs/services/edhoc.md and docs/studies/edhoc-links.md.

EDHOC_SPEC := services/edhoc/edhoc.split
EDHOC_PROVE = $(PARTITIONER) prove $(EDHOC_SPEC) --build-dir build/edhoc

.PHONY: edhoc-simulated bench-edhoc ct-edhoc proofs-edhoc proofs-edhoc-interface

# For `make ta`, `make client` and `make install`.
ifeq ($(SERVICE),edhoc)
SPEC = $(EDHOC_SPEC)
client_dir = apps/edhoc
client_name = edhoc-coap
endif

edhoc-simulated: setup packages-test ## build edhoc-coap for this machine, with its TA simulated
	$(PYTHON) -m apps.edhoc.build simulated

bench-edhoc: setup packages-test ## measure EDHOC against the MTU, into build/edhoc.json
	$(PYTHON) -m bench.edhoc $(BENCH_FLAGS)

ct: ct-edhoc
proofs: proofs-edhoc-interface
proofs-full: proofs-edhoc

ct-edhoc: ct-setup ## check constant time of EDHOC
	$(PARTITIONER) ct $(EDHOC_SPEC)

proofs-edhoc: setup packages-proofs ## check EDHOC's interface, secrecy and safety with Frama-C
	$(EDHOC_PROVE)

proofs-edhoc-interface: setup packages-proofs
	$(EDHOC_PROVE) --skip secrecy --skip safety
