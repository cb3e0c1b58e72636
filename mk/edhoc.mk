# EDHOC over CoAP. See docs/edhoc-coap.md and docs/edhoc-links.md.

.PHONY: edhoc-simulated bench-edhoc

# For `make ta`, `make client` and `make install`.
ifeq ($(SERVICE),edhoc)
SPEC = services/edhoc/edhoc.split
client_dir = apps/edhoc
client_name = edhoc-coap
endif

edhoc-simulated: setup packages-test ## build edhoc-coap for this machine, with its TA simulated
	$(PYTHON) -m apps.edhoc.build simulated

bench-edhoc: setup packages-test ## measure EDHOC against the MTU, into build/edhoc.json
	$(PYTHON) -m bench.edhoc $(BENCH_FLAGS)
