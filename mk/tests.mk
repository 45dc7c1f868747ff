TEST_PACKAGES := check pkg-config git
TEST_OBJECTS := $(call objects,$(wildcard \
    $(foreach folder,support kernels core store runner cli,tests/$(folder)/*.c)))
# The functions that tests/support/faults.c stands in front of.
WRAPPED := $(shell sed -n 's/^WRAP(\(.*\));/\1/p' tests/support/faults.c)
BENCH_OBJECTS := $(call objects,kernels/grind/keccak.c \
    $(call for_this_build,$(wildcard tests/bench/*.c tests/bench/*.cu)))

.PHONY: test-packages test-programs test bench
test-packages: packages
	@scripts/install-packages $(TEST_PACKAGES)
$(TEST_OBJECTS): | test-packages

$(BUILD)/abbench-tests: $(TEST_OBJECTS) $(APP_OBJECTS) $(GRIND_OBJECTS)
	$(call say,LD) $(CC) $(PROGRAM_LDFLAGS) $(WRAPPED:%=-Wl,--wrap=%) $^ \
	    $$(pkg-config --libs check) $(LIBS) -o $@

$(BUILD)/fake-nvml/libnvidia-ml.so.1: $(call objects,tests/fake_nvml/nvml.c)
	@mkdir -p $(@D)
	$(call say,LD) $(CC) -shared $(ALL_LDFLAGS) $^ -o $@

test-programs: all $(addprefix $(BUILD)/,abbench-tests grind-sampler fake-nvml/libnvidia-ml.so.1)
	@ln -sfn "$(CURDIR)/tests/data" $(BUILD)/test-data

test: test-programs
	$(BUILD)/abbench-tests

# Linked to the archive, as a prover would be. keccak.c gives the baseline its inner hash.
$(BUILD)/grind-bench: $(BENCH_OBJECTS) $(BUILD)/libgrind.a
	$(call say,LD) $(CC) $(PROGRAM_LDFLAGS) $^ $(CUDA_RUNTIME) $(SYSTEM_LIBS) -o $@

bench: $(BUILD)/grind-bench $(BUILD)/abbench
	@scripts/install-packages hyperfine jq
	$(BUILD)/grind-bench $(XKCP)
	tests/bench/overhead $(BUILD)/abbench
