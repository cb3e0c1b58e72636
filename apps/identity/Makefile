# Builds identity-client and the OpenSSL provider, identity.so. See ../common/program.mk.

ROOT := ../..
SERVICE_DIR ?= $(ROOT)/build/identity
include ../common/program.mk

.PHONY: client provider
client: $(SERVICE_DIR)/identity-client
provider: $(SERVICE_DIR)/identity.so

SHARED := apps/identity/common/*.c apps/common/*.c services/identity/schemes.c services/identity/ml*.c \
	src/keccak/*.c src/mldsa/mu.c src/x25519/*.c
CLIENT := apps/identity/client/*.c apps/common/cli/*.c \
	$(addprefix apps/client/,keys.c manage.c messages.c options.c)
PROVIDER := apps/identity/provider/*.c
LIBRARY := $(SERVICE_DIR)/libidentity.a
OBJECTS := $(SERVICE_DIR)/.programs

objects = $(patsubst $(ROOT)/%.c,$(OBJECTS)/%.o,$(wildcard $(addprefix $(ROOT)/,$(1))))

$(OBJECTS)/%.o: $(ROOT)/%.c $(HEADERS) $(wildcard */*.h $(ROOT)/src/mldsa/*.c $(ROOT)/src/mlkem/*.c) $(LIBRARY)
	@mkdir -p $(@D)
	$(COMPILE) -DKEM_IDENTITY -fPIC -fvisibility=hidden -c $< -o $@

$(SERVICE_DIR)/identity-client: $(call objects,$(CLIENT) $(SHARED)) $(LIBRARY)
	$(COMPILE) $^ $(LIBS) -o $@

# It exports only its entry point, so it cannot clash with the program that loads it.
$(SERVICE_DIR)/identity.so: $(call objects,$(PROVIDER) $(SHARED)) $(LIBRARY)
	$(COMPILE) -shared -Wl,--exclude-libs,ALL -Wl,-z,now $^ $(LIBS) -o $@
