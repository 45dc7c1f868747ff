/* One sample of the grind workload: its seeds, the timed searches, and the checks on them. */
#ifndef RUNNER_GRIND_SAMPLE_H
#define RUNNER_GRIND_SAMPLE_H

#include "core/error.h"
#include "kernels/grind/grind.h"

enum { GRIND_SAMPLE_MAX_SEEDS = 65536 };

/* What a sampler program is told beside its seed and parameters, and how its lines start. */
#define GRIND_SAMPLER_BACKEND "ABBENCH_BACKEND"
#define GRIND_SAMPLER_TIME "time_ns "
#define GRIND_SAMPLER_NONCE "nonce "

struct grind_sample {
    unsigned factor;
    size_t count;
    size_t batch; /* seeds to a call */
    uint8_t *seeds;
    uint64_t *nonces;
};

void grind_sample_init(struct grind_sample *sample, unsigned factor, size_t count, size_t batch);
void grind_sample_free(struct grind_sample *sample);

/* Draws the seeds, and spoils the nonces so that stale ones cannot pass. */
void grind_sample_draw(struct grind_sample *sample, uint32_t seed);

/* Fails on a timeout, an interrupt, a device fault, or a device's work done on the CPU. */
int grind_sample_search(int64_t *nanoseconds, struct grind_sample *sample, grind_context *context,
                        double timeout, struct error *error);

/* How many nonces a search in order has to try. */
double grind_sample_hashes(const struct grind_sample *sample);

int grind_sample_check(const struct grind_sample *sample, struct error *error);
int grind_sample_compare(const struct grind_sample *a, const struct grind_sample *b,
                         struct error *error);

#endif
