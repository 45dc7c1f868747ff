#ifndef KERNELS_GRIND_CONTEXT_H
#define KERNELS_GRIND_CONTEXT_H

#include "kernels/grind/search.h"

#include <stdatomic.h>

struct grind_context {
    grind_options options;
    struct cpu_searcher cpu;    /* no kernel for GRIND_BACKEND_CUDA */
    struct device_searcher gpu; /* no device for the CPU back ends */
    _Atomic uint64_t cpu_dispatches, device_dispatches, fallbacks;
};

/* Logs grind_last_error() as the reason why the CPU takes over, and counts it. */
void context_note_fallback(grind_context *context);

/* Copies a caller's size-prefixed struct, from an older or newer header, into a zeroed one. */
grind_status copy_options(void *ours, size_t our_size, const void *theirs, const char *type);

#endif
