/* A launch costs a fixed time that a small search never earns back. This finds how small. */
#include "kernels/grind/search.h"

#include <time.h>

enum { FIRST_FACTOR = 4, LAST_FACTOR = 20, SEEDS = 9 };

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* Counts wins rather than adding times, so one descheduled search changes little. */
static grind_status race(bool *device_wins, const struct cpu_searcher *cpu,
                         struct device_searcher *device, unsigned factor)
{
    static const grind_search_options defaults = {0};
    int wins = 0;
    for (int i = 0; i < SEEDS; i++) {
        const uint8_t seed[GRIND_KECCAK_SEED_BYTES] = {(uint8_t)i};
        struct keccak_target target = keccak_target_from_seed(seed, factor);
        uint64_t nonce = 0;
        struct search search = {&target, 1, factor, 0, &defaults, &nonce};
        double started = now();
        grind_status status = device_search(device, &search);
        if (status != GRIND_OK) {
            return status;
        }
        double between = now();
        cpu_search(cpu, &search);
        wins += between - started < now() - between;
    }
    *device_wins = 2 * wins > SEEDS;
    return GRIND_OK;
}

grind_status measure_crossover(unsigned *factor, const struct cpu_searcher *cpu,
                               struct device_searcher *device)
{
    /* The first of two wins in a row. */
    *factor = FIRST_FACTOR;
    for (unsigned tried = FIRST_FACTOR; tried < *factor + 2 && *factor < LAST_FACTOR; tried++) {
        bool device_wins = false;
        grind_status status = race(&device_wins, cpu, device, tried);
        if (status != GRIND_OK) {
            return status;
        }
        if (!device_wins) {
            *factor = tried + 1;
        }
    }
    return GRIND_OK;
}
