# Builds mlkem$(SET)-client against the library that `make ta` left in $(SERVICE_DIR).
# It uses the compiler and libteec of that build, unless CC or TEEC_LIBS says otherwise.

SET ?= 768
ROOT := ../..
SERVICE_DIR ?= $(ROOT)/build/mlkem$(SET)
CFLAGS ?= -O2 -g -Wall -Wextra -fstack-protector-strong -D_FORTIFY_SOURCE=2

include $(SERVICE_DIR)/toolchain.mk
ifeq ($(origin CC),default)
CC := $(HOST_CC)
endif

# ML-KEM itself is here only to check that a key's two parts agree; the linker drops the rest.
SOURCES := $(wildcard *.c $(ROOT)/src/mlkem/*.c)
LIBRARY := $(SERVICE_DIR)/libmlkem$(SET).a

$(SERVICE_DIR)/mlkem$(SET)-client: $(SOURCES) $(wildcard *.h $(ROOT)/src/*/*.h) $(LIBRARY)
	$(CC) $(CFLAGS) -DMLKEM_SET=$(SET) -DMLKEM_PORTABLE -I$(ROOT)/annotations \
		-I$(SERVICE_DIR)/include -ffunction-sections -Wl,--gc-sections $(LDFLAGS) \
		$(SOURCES) $(LIBRARY) $(TEEC_LIBS) -pthread -o $@
