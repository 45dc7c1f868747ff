# Targets and settings are listed in docs/building.md.
BUILD ?= build
CFLAGS ?= -O2 -g
PREFIX ?= /usr/local

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SUFFIXES:
ifeq ($(MAKELEVEL)$(filter -j% clean,$(MAKEFLAGS) $(MAKECMDGOALS)),0)
MAKEFLAGS += -j$(shell nproc)
endif

include mk/toolchain.mk
include mk/libgrind.mk
include mk/abbench.mk
include mk/tests.mk
include mk/lint.mk
include mk/dist.mk

.PHONY: all run clean
all: $(BUILD)/abbench libgrind

run: all
	$(BUILD)/abbench run $(ARGS)

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
