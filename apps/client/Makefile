# Builds mlkem$(SET)-client. See ../common/program.mk.

SET ?= 768
ROOT := ../..
SERVICE_DIR ?= $(ROOT)/build/mlkem$(SET)
include ../common/program.mk

SOURCES := $(wildcard *.c ../common/*.c ../common/cli/*.c $(ROOT)/src/mlkem/*.c)
LIBRARY := $(SERVICE_DIR)/libmlkem$(SET).a

$(SERVICE_DIR)/mlkem$(SET)-client: $(SOURCES) $(HEADERS) $(LIBRARY)
	$(COMPILE) -DMLKEM_SET=$(SET) $(SOURCES) $(LIBRARY) $(LIBS) -o $@
