/*
 * grind-sampler: one sample of the grind workload, by the build that it is part of. abbench runs it
 * to compare two revisions of libgrind, and checks its nonces. docs/suites.md gives the protocol.
 */
#include "core/parse.h"
#include "runner/backend.h"
#include "runner/grind_sample.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { TIMEOUT_SECONDS = 365 * 86400 }; /* the measuring process has the real one */

static int variable(uint64_t *value, const char *name, uint64_t min, uint64_t max,
                    struct error *error)
{
    const char *text = getenv(name);
    if (!text) {
        return fail(error, "%s is not set; this program is for abbench suite to run", name);
    }
    return parse_integer(value, text, min, max, error) < 0
               ? fail(error, "%s: %s", name, error->message)
               : 0;
}

/* A fresh process is slow at first: code to load, threads to spread, clocks to raise. */
static int warm_up(grind_context *context, const struct grind_sample *sample, uint32_t seed,
                   struct error *error)
{
    struct grind_sample rehearsal;
    int64_t discarded = 0;
    grind_sample_init(&rehearsal, sample->factor, (sample->count + 3) / 4, sample->batch);
    grind_sample_draw(&rehearsal, ~seed);
    int status = grind_sample_search(&discarded, &rehearsal, context, TIMEOUT_SECONDS, error);
    grind_sample_free(&rehearsal);
    return status;
}

static int measure(grind_context *context, struct grind_sample *sample, uint32_t seed,
                   struct error *error)
{
    int64_t nanoseconds = 0;
    grind_sample_draw(sample, seed);
    if (warm_up(context, sample, seed, error) < 0 ||
        grind_sample_search(&nanoseconds, sample, context, TIMEOUT_SECONDS, error) < 0) {
        return -1;
    }
    for (size_t i = 0; i < sample->count; i++) {
        printf(GRIND_SAMPLER_NONCE "%" PRIu64 "\n", sample->nonces[i]);
    }
    printf(GRIND_SAMPLER_TIME "%" PRId64 "\n", nanoseconds);
    return 0;
}

static int run(struct error *error)
{
    const char *backend_name = getenv(GRIND_SAMPLER_BACKEND);
    uint64_t seed = 0;
    uint64_t factor = 0;
    uint64_t count = 0;
    uint64_t batch = 0;
    struct backend backend;
    grind_context *context = NULL;
    if (variable(&seed, "ABBENCH_SEED", 0, UINT32_MAX, error) < 0 ||
        variable(&factor, "ABBENCH_PARAM_FACTOR", 1, GRIND_KECCAK_MAX_FACTOR, error) < 0 ||
        variable(&count, "ABBENCH_PARAM_SEEDS", 1, GRIND_SAMPLE_MAX_SEEDS, error) < 0 ||
        variable(&batch, "ABBENCH_PARAM_BATCH", 1, GRIND_SAMPLE_MAX_SEEDS, error) < 0 ||
        backend_parse_for_arm(&backend, backend_name ? backend_name : "cpu", error) < 0 ||
        backend_open_grind(&context, &backend, 0, error) < 0) {
        return -1;
    }
    struct grind_sample sample;
    grind_sample_init(&sample, factor, count, batch);
    int status = measure(context, &sample, seed, error);
    grind_sample_free(&sample);
    grind_destroy(context);
    return status;
}

int main(void)
{
    struct error error = {0};
    if (run(&error) < 0) {
        fprintf(stderr, "grind-sampler: %s\n", error.message);
        return 1;
    }
    return fflush(stdout) != 0;
}
