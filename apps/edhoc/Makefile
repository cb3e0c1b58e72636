# Builds edhoc-coap. See ../common/compiler.mk.
# It uses the board's libcoap, unless COAP_LIBS and COAP_CFLAGS name the device's.

ROOT := ../..
SERVICE_DIR ?= $(ROOT)/build/edhoc
include ../common/compiler.mk

ifndef COAP_LIBS
LIBCOAP := $(shell cd $(ROOT) && .venv/bin/python -m apps.edhoc.build libcoap)
COAP_CFLAGS = -isystem "$(or $(LIBCOAP),$(error there is no libcoap: set COAP_LIBS))/include"
# It was built against the board's glibc, which is newer than the cross compiler's.
COAP_LIBS = -L"$(LIBCOAP)/lib" -lcoap-3-notls -Wl,--allow-shlib-undefined
endif

SHA3 := $(wildcard $(ROOT)/src/keccak/*.c)
SOURCES := $(wildcard *.c ../common/cli/*.c) ../common/bytes.c ../common/text.c $(SHA3)
LIBRARY := $(SERVICE_DIR)/libedhoc.a

$(SERVICE_DIR)/edhoc-coap: $(SOURCES) $(wildcard *.h ../common/*.h ../common/cli/*.h) $(LIBRARY)
	$(CC) $(CFLAGS) -DKECCAK_PORTABLE -I$(ROOT)/annotations -I$(SERVICE_DIR)/include \
		$(COAP_CFLAGS) $(LDFLAGS) $(SOURCES) $(LIBRARY) $(COAP_LIBS) $(TEEC_LIBS) -pthread -o $@
