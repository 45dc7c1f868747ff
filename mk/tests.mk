BENCH_OBJECTS := $(call objects,kernels/grind/keccak.c \
    $(call for_this_build,$(wildcard tests/bench/*.c tests/bench/*.cu)))

# Linked to the archive, as a prover would be. keccak.c gives the baseline its inner hash.
$(BUILD)/grind-bench: $(BENCH_OBJECTS) $(BUILD)/libgrind.a
	$(call say,LD) $(CC) $(PROGRAM_LDFLAGS) $^ $(CUDA_RUNTIME) $(SYSTEM_LIBS) -o $@
