# The identity service. See docs/services/identity.md and docs/services/openssl.md.

.PHONY: install-provider demo-tls proofs-identity

# Where OpenSSL looks: `openssl version -m` tells.
MODULES_DIR ?= $(LIBDIR)/ossl-modules

ifeq ($(SERVICE),identity)
client_dir = apps/identity
install: install-provider
endif

install-provider: provider
	install -D -m 755 -t "$(DESTDIR)$(MODULES_DIR)" $(BUILD_DIR)/identity.so

proofs: proofs-identity

# Its portable code comes close to the analysis's default limits.
proofs-identity: setup packages-proofs ## prove the identity service's interface
	PARTITIONER_STEPS=2000000000 PARTITIONER_SECONDS=900 \
		$(PARTITIONER) prove spec/identity.split --skip secrecy --skip safety

demo-tls: setup ## make a key in the TA, have it certified, and connect with mutual TLS
	$(MAKE) --no-print-directory ta client provider SERVICE=identity BUILD_DIR=build/demo-tls
	$(PYTHON) -m apps.demo.tls build/demo-tls
