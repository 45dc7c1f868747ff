/* A search as the back ends see it. */
#ifndef KERNELS_GRIND_SEARCH_H
#define KERNELS_GRIND_SEARCH_H

#include "kernels/cpu/pool.h"
#include "kernels/grind/device.h"
#include "kernels/grind/scan.h"

#include <pthread.h>

/* Larger batches are cut into groups of this size, which bounds a call's memory. */
enum { SEARCH_MAX_SEEDS = 256 };

struct search {
    const struct keccak_target *targets;
    size_t count;
    unsigned factor;
    uint64_t start; /* a multiple of SCAN_ALIGNMENT */
    const grind_search_options *options;
    uint64_t *nonces;
};

static inline bool search_is_cancelled(const struct search *search)
{
    return search->options->cancelled && search->options->cancelled(search->options->cancel_data);
}

/* Whether `count` seeds are expected to take 2^`log2_hashes` hashes or more. */
static inline bool work_reaches(size_t count, unsigned factor, unsigned log2_hashes)
{
    return factor >= log2_hashes || count >> (log2_hashes - factor) > 0;
}

struct cpu_searcher {
    const struct scan_kernel *kernel;
    unsigned threads;
    struct pool *pool; /* NULL for one thread */
};

/* Both searches leave the text of GRIND_ERROR_CANCELLED and _EXHAUSTED to their caller. */
grind_status cpu_search(const struct cpu_searcher *cpu, const struct search *search);

/* Threads take turns on the device a window at a time, in the order they came. */
struct device_searcher {
    struct grind_device *device;
    unsigned ordinal;
    pthread_mutex_t lock;
    pthread_cond_t turn_over;
    uint64_t next_turn, current_turn;
};

grind_status device_searcher_open(struct device_searcher *searcher, unsigned ordinal);
void device_searcher_close(struct device_searcher *searcher);

/* Checks every nonce on the host. */
grind_status device_search(struct device_searcher *searcher, const struct search *search);

/* Times both, and finds the factor from which the device is the faster. */
grind_status measure_crossover(unsigned *factor, const struct cpu_searcher *cpu,
                               struct device_searcher *device);

#endif
