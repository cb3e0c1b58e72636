# Builds mlkem$(SET)-client against the library that `make ta` left in $(SERVICE_DIR).
# It uses the compiler and libteec of that build, unless CC or TEEC_LIBS says otherwise.
# libcrypto is the compiler's own or else the board's, unless CRYPTO_LIBS and CRYPTO_CFLAGS name one.

SET ?= 768
ROOT := ../..
SERVICE_DIR ?= $(ROOT)/build/mlkem$(SET)
CFLAGS ?= -O2 -g -Wall -Wextra -fstack-protector-strong -D_FORTIFY_SOURCE=2

include $(SERVICE_DIR)/toolchain.mk
ifeq ($(origin CC),default)
CC := $(HOST_CC)
endif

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

# ML-KEM itself is here only to check that a key's two parts agree; the linker drops the rest.
SOURCES := $(wildcard *.c ../common/*.c ../common/cli/*.c $(ROOT)/src/mlkem/*.c)
HEADERS := $(wildcard *.h ../common/*.h ../common/cli/*.h $(ROOT)/src/*/*.h $(ROOT)/services/keys/*.h)
LIBRARY := $(SERVICE_DIR)/libmlkem$(SET).a

$(SERVICE_DIR)/mlkem$(SET)-client: $(SOURCES) $(HEADERS) $(LIBRARY)
	$(CC) $(CFLAGS) -DMLKEM_SET=$(SET) -DMLKEM_PORTABLE -I$(ROOT)/annotations \
		-I$(SERVICE_DIR)/include $(CRYPTO_CFLAGS) -ffunction-sections -Wl,--gc-sections $(LDFLAGS) \
		$(SOURCES) $(LIBRARY) $(CRYPTO_LIBS) $(TEEC_LIBS) -pthread -o $@
