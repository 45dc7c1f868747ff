#include "sys/clock.h"
#include "tests/bench/baseline.h"
#include "tests/bench/bench.h"

#include <stdio.h>
#include <string.h>

enum { BATCH = 64, BATCHED_SEEDS = SEED_COUNT / BATCH * BATCH };

static double baseline_sustained_rate(void)
{
    const uint64_t hashes = 1ULL << 29;
    int64_t started = clock_ns();
    if (baseline_search(seeds[0], 64, hashes) != UINT64_MAX) {
        give_up("the baseline found a nonce where there is none");
    }
    return (double)hashes / seconds_since(started);
}

static double baseline_seconds(const struct grinds *expected)
{
    int64_t started = clock_ns();
    for (size_t i = 0; i < SEED_COUNT; i++) {
        uint64_t nonce = baseline_search(seeds[i], FACTOR, UINT64_MAX);
        if (grind_keccak_verify(seeds[i], FACTOR, nonce) || nonce != expected->nonces[i]) {
            give_up("the baseline and libgrind found different nonces");
        }
    }
    return seconds_since(started);
}

static void print_crossover(void)
{
    grind_context *automatic = open_backend(GRIND_BACKEND_AUTO, 0);
    grind_info info = {.size = sizeof info};
    if (automatic && grind_get_info(automatic, &info) == GRIND_OK) {
        print_figure("automatic choice: device from factor", (double)info.crossover_factor, "", 0);
    }
    grind_destroy(automatic);
}

void bench_cuda(void)
{
    printf("CUDA (the targets are for an H100 or H200)\n");
    grind_context *context = open_backend(GRIND_BACKEND_CUDA, 0);
    if (!context) {
        return;
    }
    printf("  %s\n", baseline_open());
    double sustained[REPEATS], single[REPEATS], batch_rate[REPEATS];
    double base_sustained[REPEATS], base_single[REPEATS];
    struct grinds singles;
    struct grinds batches;
    sustained_rate(context, 29);
    baseline_sustained_rate();
    for (int i = 0; i < REPEATS; i++) {
        sustained[i] = sustained_rate(context, 31);
        time_grinds(&singles, context, SEED_COUNT, 1);
        time_grinds(&batches, context, BATCHED_SEEDS, BATCH);
        if (memcmp(singles.nonces, batches.nonces, BATCHED_SEEDS * sizeof(uint64_t)) != 0) {
            give_up("batches and single searches found different nonces");
        }
        single[i] = singles.seconds;
        batch_rate[i] = batches.nonce_sum / batches.seconds;
        base_sustained[i] = baseline_sustained_rate();
        base_single[i] = baseline_seconds(&singles);
    }
    grind_destroy(context);

    print_figure("mean smallest nonce", singles.nonce_sum / SEED_COUNT, "", 0);
    print_figure("baseline, sustained", median(base_sustained) / 1e9, "GH/s", 1.75);
    print_figure("baseline, one grind", median(base_single) / SEED_COUNT * 1e6, "us", 0);
    print_figure("sustained", median(sustained) / 1e9, "GH/s", 4.0);
    print_figure("one grind", median(single) / SEED_COUNT * 1e6, "us", 0);
    print_figure("one grind, against the baseline", median(base_single) / median(single), "x", 4.0);
    print_figure("single grinds, nonces over time", singles.nonce_sum / median(single) / 1e9, "G/s",
                 3.55);
    print_figure("batches of 64, nonces over time", median(batch_rate) / 1e9, "G/s", 3.85);
    print_crossover();
}
