# Builds the vault's TA and a program that uses it, as part of a project's own Make build.
#
#   make TA_DEV_KIT_DIR=... TEEC_EXPORT=... [CROSS_COMPILE=...] [TA_SIGN_KEY=...]

CROSS_COMPILE ?= aarch64-linux-gnu-
export CROSS_COMPILE

OUT := $(abspath out)
VAULT := generated/vault
TEEC_LIBS := -L$(TEEC_EXPORT)/lib -lteec

.PHONY: all ta FORCE
all: ta $(OUT)/use_vault

# Files that come out the same keep their times, so only what changed is compiled again.
$(OUT)/generated: vault.split vault.c $(wildcard lib/*)
	partitioner generate vault.split -o $(VAULT)
	mkdir -p $(@D) && touch $@

ta: $(OUT)/generated
	$(MAKE) -C $(VAULT)/ta O=$(OUT)/ta

$(OUT)/host/libvault.a: $(OUT)/generated FORCE
	$(MAKE) -C $(VAULT)/host O=$(OUT)/host TEEC_CFLAGS=-I$(TEEC_EXPORT)/include $@

$(OUT)/use_vault: use_vault.c $(OUT)/host/libvault.a
	$(CROSS_COMPILE)gcc -I$(VAULT)/host/include $^ $(TEEC_LIBS) -lm -pthread -o $@
