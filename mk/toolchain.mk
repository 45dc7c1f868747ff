# Compilers, flags, system packages, and the rules that turn sources into objects.
OBJCOPY ?= objcopy
# NVCC= builds without CUDA.
ifeq ($(origin NVCC),undefined)
# The last build's is remembered, because `sudo make install` has another PATH.
NVCC := $(shell command -v nvcc || command -v "$$(cat $(BUILD)/nvcc 2>/dev/null)" || \
    command -v /usr/local/cuda/bin/nvcc)
endif

WARNINGS := -Wall -Wextra -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes -Wvla \
    $(if $(WERROR),-Werror)
SANITIZER_FLAGS := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all)
LANGUAGE_FLAGS := -std=c11 -D_GNU_SOURCE -I.
ALL_CFLAGS := $(LANGUAGE_FLAGS) -pthread -fPIC -fvisibility=hidden -ffp-contract=off $(WARNINGS) \
    $(SANITIZER_FLAGS) $(CPPFLAGS) $(CFLAGS)
ALL_LDFLAGS := -pthread $(SANITIZER_FLAGS) $(LDFLAGS)
# An old-style RPATH also serves the libraries' own dependencies, as a bundle needs.
PROGRAM_LDFLAGS := $(ALL_LDFLAGS) -Wl,--disable-new-dtags,-rpath,'$$ORIGIN/bundled-libs'

ifneq ($(NVCC),)
CUDA_ARCHS ?= $(shell $(NVCC) --list-gpu-arch | sed 's/compute_//' | awk '$$1 >= 75' | sort -n)
CUDA_ARCHS := $(CUDA_ARCHS)
NEWEST_ARCH := $(lastword $(CUDA_ARCHS))
NVCC_FLAGS := -std=c++17 -O3 -I. --threads 0 \
    $(foreach arch,$(CUDA_ARCHS),-gencode arch=compute_$(arch),code=sm_$(arch)) \
    -gencode arch=compute_$(NEWEST_ARCH),code=compute_$(NEWEST_ARCH) \
    -Xcompiler -fPIC,-fvisibility=hidden,-fno-exceptions,-fno-threadsafe-statics,-Wall,-Wextra \
    $(if $(WERROR),-Werror all-warnings -Xcompiler -Werror) $(NVCCFLAGS)
# nvcc knows where its libraries are, however the toolkit was installed.
CUDA_LIBRARY_DIRS := $(shell $(NVCC) --dryrun probe.o 2>&1 | sed -n 's/^.\$$ LIBRARIES=//p' | \
    tr -d '"' | sed 's/-L//g')
CUDA_RUNTIME := $(firstword $(wildcard $(CUDA_LIBRARY_DIRS:%=%/libcudart_static.a)) \
    $(shell $(CC) -print-file-name=libcudart_static.a 2>/dev/null) -lcudart_static)
endif
SYSTEM_LIBS := -ldl -lrt -lm

objects = $(patsubst %,$(BUILD)/obj/%.o,$(1))
# Of x.cu and x_absent.c, keeps the one that this build can use.
for_this_build = $(filter-out $(if $(NVCC),%_absent.c,%.cu),$(1))
# Prints the command with V=1, and a short line otherwise.
say = $(if $(V),,@echo '  $(1) $(or $(2),$@)';)
replace_if_changed = cmp -s $@.new $@ && rm $@.new || mv $@.new $@

.PHONY: FORCE compiler-packages
compiler-packages:
	@scripts/install-packages gcc libc6-dev binutils $(if $(NVCC),g++)

# Rewritten only when its text changes, so that changed settings rebuild everything.
$(BUILD)/settings: FORCE | compiler-packages
	@mkdir -p $(@D)
	@echo '$(NVCC)' > $(@D)/nvcc
	@echo '$(CC) $(ALL_CFLAGS) $(ALL_LDFLAGS) $(NVCC) $(NVCC_FLAGS)' > $@.new
	@$(replace_if_changed)

$(BUILD)/obj/%.c.o: %.c $(BUILD)/settings
	@mkdir -p $(@D)
	$(call say,CC,$<) $(CC) $(ALL_CFLAGS) $(FILE_FLAGS) -MMD -MP -c $< -o $@

$(BUILD)/obj/%.cu.o: %.cu $(BUILD)/settings
	@mkdir -p $(@D)
	$(call say,NVCC,$<) $(NVCC) $(NVCC_FLAGS) -MMD -MP -c $< -o $@
