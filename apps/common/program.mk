# What the makefiles of the programs that link libcrypto share.
# It is the compiler's own or else the board's, unless CRYPTO_LIBS and CRYPTO_CFLAGS name one.

include $(ROOT)/apps/common/compiler.mk

ifndef CRYPTO_LIBS
ifneq ($(filter /%,$(shell $(CC) -print-file-name=libcrypto.so)),)
CRYPTO_LIBS = -lcrypto
else
# Only the recipe expands this, so nothing is downloaded for a client that is up to date.
BOARD_OPENSSL = $(or $(shell cd $(ROOT) && .venv/bin/python -m apps.client.libcrypto),$(error there is no libcrypto: set CRYPTO_LIBS))
CRYPTO_CFLAGS = -isystem "$(BOARD_OPENSSL)/include"
# It was built against the board's glibc, which is newer than the cross compiler's.
CRYPTO_LIBS = -L"$(BOARD_OPENSSL)/lib" -lcrypto -Wl,--allow-shlib-undefined
endif
endif

HEADERS := $(wildcard $(addprefix $(ROOT)/,apps/*/*.h apps/common/cli/*.h src/*/*.h services/*/*.h))

# Schemes are linked only to check keys and signatures; the linker drops the rest of them.
COMPILE = $(CC) $(CFLAGS) -DKECCAK_PORTABLE -DMLKEM_PORTABLE -DMLDSA_PORTABLE -I$(ROOT)/annotations \
	-I$(SERVICE_DIR)/include $(CRYPTO_CFLAGS) -ffunction-sections -Wl,--gc-sections $(LDFLAGS)
LIBS = $(CRYPTO_LIBS) $(TEEC_LIBS) -pthread
