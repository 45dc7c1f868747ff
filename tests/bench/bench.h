/* libgrind's benchmark. docs/performance.md describes each figure. */
#ifndef TESTS_BENCH_BENCH_H
#define TESTS_BENCH_BENCH_H

#include "kernels/grind/grind.h"

enum { SEED_COUNT = 400, FACTOR = 20, REPEATS = 5 };

extern uint8_t seeds[SEED_COUNT][GRIND_KECCAK_SEED_BYTES];

_Noreturn void give_up(const char *why);

/* NULL where this host lacks the back end. */
grind_context *open_backend(grind_backend backend, unsigned threads);

/* Hashes a second over the last 2^`log2_hashes` nonces, at a factor that none of them meets. */
double sustained_rate(grind_context *context, unsigned log2_hashes);

struct grinds {
    double seconds;
    double nonce_sum;
    uint64_t nonces[SEED_COUNT];
};

/* The first `count` seeds at FACTOR, `batch` to a call. */
void time_grinds(struct grinds *result, grind_context *context, size_t count, size_t batch);

/* Of REPEATS values, which it sorts. */
double median(double *values);

/* A `target` of 0 is none. */
void print_figure(const char *name, double value, const char *unit, double target);

void bench_cuda(void);
void bench_cpu(char **xkcp_paths, int xkcp_count);

#endif
