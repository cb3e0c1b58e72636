# The shipped services: the demo, the client, installation and the long tests.

.PHONY: demo client provider install stress generated-check

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
TA_DIR ?= /lib/optee_armtz

client_set = $(patsubst mlkem%,%,$(filter mlkem512 mlkem768 mlkem1024,$(SERVICE)))
# Another service's makefile may set these two.
client_dir ?= $(if $(client_set),apps/client)
client_name ?= $(SERVICE)-client

# Its own build folder keeps the demo's test key away from a TA that is meant for a device.
demo: setup ## split ML-KEM, boot OP-TEE, and agree on secrets with another implementation
	@echo "== Analysing src/"
	$(PARTITIONER) --annotate src/
	@echo "== Generating the two halves, building them, and signing the TA"
	$(PARTITIONER) build spec/mlkem768.split --build-dir build/demo
	@echo "== Booting the board"
	$(PYTHON) apps/demo/peer.py $(PARTITIONER) run generated/mlkem768 apps/demo/agree.c --build-dir build/demo

# `make ta TA_SIGN_KEY=...` and then a plain `make install` must not sign again with the test key.
build_again = $(TA_SIGN_KEY)$(TA_DEV_KIT_DIR)$(BUILD_FLAGS)$(filter ta,$(MAKECMDGOALS))
ta_if_needed = $(if $(or $(build_again),$(if $(wildcard $(BUILD_DIR)/*.ta),,missing)),ta)

service_dir = $(if $(filter /%,$(BUILD_DIR)),,../../)$(BUILD_DIR)

client: $(ta_if_needed) ## build the command-line client of SERVICE
	$(if $(client_dir),,$(error only mlkem512, mlkem768, mlkem1024, identity and edhoc have a client))
	$(MAKE) -C $(client_dir) SET=$(client_set) SERVICE_DIR=$(service_dir)

provider: $(ta_if_needed) ## build the OpenSSL provider of SERVICE=identity
	$(if $(filter identity,$(SERVICE)),,$(error only SERVICE=identity has a provider))
	$(MAKE) -C apps/identity provider SERVICE_DIR=$(service_dir)

install: $(ta_if_needed) $(if $(client_dir),client) ## install SERVICE under DESTDIR, as last built
	@test ! -e $(BUILD_DIR)/signed-with-test-key || \
		echo "warning: this TA is signed with OP-TEE's public test key" >&2
	install -D -m 444 -t "$(DESTDIR)$(TA_DIR)" $(BUILD_DIR)/*.ta
	install -D -m 644 -t "$(DESTDIR)$(INCLUDEDIR)" $(BUILD_DIR)/include/*.h
	install -d "$(DESTDIR)$(LIBDIR)/pkgconfig"
	cp -P --remove-destination $(BUILD_DIR)/lib$(SERVICE).* "$(DESTDIR)$(LIBDIR)"
	{ printf '%s\n' "libdir=$(LIBDIR)" "includedir=$(INCLUDEDIR)"; grep -v '^[a-z]*dir=' $(BUILD_DIR)/$(SERVICE).pc; } \
		> "$(DESTDIR)$(LIBDIR)/pkgconfig/$(SERVICE).pc"
	$(if $(client_dir),install -D -m 755 -t "$(DESTDIR)$(BINDIR)" $(BUILD_DIR)/$(client_name))

# Races need every core, so they run first and alone. The others differ widely in length, so a
# worker takes one at a time. Status 5 says that PYTEST_FLAGS chose none of a group.
LONG_FORMS = $(PYTHON) -m pytest --stress -raP --durations=20 $(PYTEST_FLAGS)
stress: setup packages-test packages-ct packages-proofs ## run the long forms: power cuts, 100,000 operations, fuzzing
	@$(PARTITIONER) doctor --prepare board --quiet
	$(LONG_FORMS) -m "stress and two_cpus"; alone=$$?; \
	$(LONG_FORMS) -m "stress and not two_cpus" -n $(JOBS) --dist load --maxschedchunk 1; \
	case $$alone$$? in 00 | 05 | 50) ;; *) exit 1 ;; esac

generated-check: setup ## check that generated/mlkem768 is what its spec gives
	$(PARTITIONER) generate spec/mlkem768.split -o build/current/mlkem768
	diff -r generated/mlkem768 build/current/mlkem768 || \
		{ echo "error: generated/mlkem768 is out of date: run \`make generate\`" >&2; exit 1; }
