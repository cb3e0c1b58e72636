# What the makefile of every program shares. Each sets SERVICE_DIR, where `make ta` left the library.
# They use the compiler and libteec of that build, unless CC or TEEC_LIBS says otherwise.

CFLAGS ?= -O2 -g -Wall -Wextra -fstack-protector-strong -D_FORTIFY_SOURCE=2

include $(SERVICE_DIR)/toolchain.mk
ifeq ($(origin CC),default)
CC := $(HOST_CC)
endif
