#include "core/random.h"
#include "sys/clock.h"
#include "tests/bench/bench.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

uint8_t seeds[SEED_COUNT][GRIND_KECCAK_SEED_BYTES];

_Noreturn void give_up(const char *why)
{
    fprintf(stderr, "grind-bench: %s\n", why);
    exit(1);
}

grind_context *open_backend(grind_backend backend, unsigned threads)
{
    grind_options options = {.size = sizeof options, .backend = backend, .threads = threads};
    grind_context *context = NULL;
    if (grind_create(&context, &options) != GRIND_OK) {
        printf("  skipped: %s\n", grind_last_error());
    }
    return context;
}

double sustained_rate(grind_context *context, unsigned log2_hashes)
{
    uint64_t hashes = 1ULL << log2_hashes;
    grind_search_options options = {.size = sizeof options, .start = 0 - hashes};
    uint64_t nonce = 0;
    int64_t started = clock_ns();
    if (grind_keccak_search(context, seeds[0], 64, &options, &nonce) != GRIND_ERROR_EXHAUSTED) {
        give_up("a search that should have run out of nonces did not");
    }
    return (double)hashes / seconds_since(started);
}

void time_grinds(struct grinds *result, grind_context *context, size_t count, size_t batch)
{
    int64_t started = clock_ns();
    for (size_t i = 0; i < count; i += batch) {
        if (grind_keccak_search_batch(context, seeds[i], batch, FACTOR, NULL, &result->nonces[i])) {
            give_up(grind_last_error());
        }
    }
    result->seconds = seconds_since(started);
    result->nonce_sum = 0;
    for (size_t i = 0; i < count; i++) {
        if (grind_keccak_verify(seeds[i], FACTOR, result->nonces[i]) != GRIND_OK) {
            give_up(grind_last_error());
        }
        result->nonce_sum += (double)result->nonces[i];
    }
}

static int ascending(const void *left, const void *right)
{
    return (*(const double *)left > *(const double *)right) -
           (*(const double *)left < *(const double *)right);
}

double median(double *values)
{
    qsort(values, REPEATS, sizeof *values, ascending);
    return values[REPEATS / 2];
}

void print_figure(const char *name, double value, const char *unit, double target)
{
    printf("  %-46s %11.3f %s", name, value, unit);
    if (target > 0) {
        printf("%*s target %-5g %s", 5 - (int)strlen(unit), "", target,
               value >= target ? "met" : "MISSED");
    }
    printf("\n");
    fflush(stdout);
}

int main(int argc, char **argv)
{
    const char *only = argc > 1 && argv[1][0] == '-' ? argv[1] : "";
    if (*only && strcmp(only, "--cuda") != 0 && strcmp(only, "--cpu") != 0) {
        give_up("usage: grind-bench [--cuda | --cpu] [XKCP_SHARED_LIBRARY...]");
    }
    int first_path = *only ? 2 : 1;
    random_fill(&seeds[0][0], sizeof seeds, 0);
    printf("libgrind %s; each figure is the median of %d\n", grind_version(), REPEATS);
    if (strcmp(only, "--cpu") != 0) {
        bench_cuda();
    }
    if (strcmp(only, "--cuda") != 0) {
        bench_cpu(argv + first_path, argc - first_path);
    }
    return 0;
}
