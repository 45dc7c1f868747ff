LINT_PACKAGES := clang-format clang-tidy shellcheck flake8
LINTED_C := $(filter-out tests/data/% build/%,$(wildcard */*.c */*/*.c))
LINTED_CUDA := $(if $(NVCC),$(wildcard */*/*.cu))
CUDA_INCLUDE_DIRS = $(shell $(NVCC) --dryrun probe.o 2>&1 | sed -n 's/^.\$$ INCLUDES=//p' | \
    tr -d '"' | sed 's/-I/-isystem /g')

.PHONY: lint lint-packages format
lint-packages: test-packages
	@scripts/install-packages $(LINT_PACKAGES)

lint: $(LINTED_C:%=tidy/%) $(LINTED_CUDA:%=tidy/%) | lint-packages
	scripts/format --dry-run --Werror
	scripts/check-includes
	shellcheck .ci/run scripts/* $(addprefix tests/bench/,overhead sanitize suite-demo)
	flake8 --max-line-length 100 tests

tidy/%.c: FORCE | lint-packages
	$(call say,TIDY,$*.c) clang-tidy --quiet $*.c -- $(LANGUAGE_FLAGS) $(WARNINGS) \
	    -fno-caret-diagnostics $(if $(findstring _avx,$*),-mavx512f)

tidy/%.cu: FORCE | lint-packages
	$(call say,TIDY,$*.cu) clang-tidy --quiet $*.cu -- -x c++ -std=c++17 -I. $(CUDA_INCLUDE_DIRS) \
	    -fno-caret-diagnostics -include .ci/cuda_for_lint.h

format: | lint-packages
	scripts/format
