#include "runner/grind_workload.h"

#include "core/memory.h"
#include "runner/grind_sample.h"
#include "runner/host.h"

#include <math.h>
#include <stdlib.h>

enum { DEFAULT_FACTOR = 20, MAX_DEFAULT_SEEDS = 4096 };
enum { RUN_TIME, RUN_HASH_RATE };

struct grind_arm {
    struct grind_sample sample;
    grind_context *context;
    double timeout;
};

static unsigned parameter(const struct trial *trial, const char *name)
{
    return (unsigned)json_integer_value(json_object_get(trial->parameters, name));
}

static void set_default(struct trial *trial, const char *name, unsigned value)
{
    if (!json_object_get(trial->parameters, name)) {
        json_object_set_new(trial->parameters, name, json_integer(value));
    }
}

/*
 * Enough for the faster arm to run some 15 ms, unless the slower would then take over 4 s. From the
 * kinds of back end and not from a timing, so that the same command always does the same work.
 */
static unsigned default_seed_count(unsigned factor, const struct backend *backends)
{
    double a = backends[SIDE_A].kind->log2_hash_rate;
    double b = backends[SIDE_B].kind->log2_hash_rate;
    double log2_hashes = fmin(fmax(a, b) - 6, fmin(a, b) + 2);
    return (unsigned)fmin(fmax(exp2(log2_hashes - factor), 1), MAX_DEFAULT_SEEDS);
}

static void plan(struct trial *trial, const struct backend *backends)
{
    set_default(trial, "factor", DEFAULT_FACTOR);
    set_default(trial, "seeds", default_seed_count(parameter(trial, "factor"), backends));
    set_default(trial, "batch", 1);
    trial_add_judged_run(trial, "time", "ns");
    trial_add_run(trial, "hash_rate", "H/s")->higher_is_better = true;
}

static int prepare(void *self, uint32_t seed, struct error *error)
{
    (void)error;
    grind_sample_draw(&((struct grind_arm *)self)->sample, seed);
    return 0;
}

static int execute(void *self, struct sample *samples, struct error *error)
{
    struct grind_arm *arm = self;
    int64_t nanoseconds = 0;
    if (grind_sample_search(&nanoseconds, &arm->sample, arm->context, arm->timeout, error) < 0) {
        return -1;
    }
    samples[RUN_TIME].value = (double)nanoseconds;
    samples[RUN_HASH_RATE].value = 1e9 * grind_sample_hashes(&arm->sample) / (double)nanoseconds;
    return 0;
}

static int check(void *self, struct error *error)
{
    return grind_sample_check(&((struct grind_arm *)self)->sample, error);
}

static int agrees_with(void *self, void *baseline, struct error *error)
{
    return grind_sample_compare(&((struct grind_arm *)baseline)->sample,
                                &((struct grind_arm *)self)->sample, error);
}

static void close_arm(void *self)
{
    struct grind_arm *arm = self;
    grind_destroy(arm->context);
    grind_sample_free(&arm->sample);
    free(arm);
}

static void describe(struct arm_record *record, const struct backend *backend,
                     const grind_context *context)
{
    grind_info info = {.size = sizeof info};
    grind_get_info(context, &info);
    replace_text(&record->backend, backend->kind->label);
    if (info.device >= 0) {
        record->device = host_describe_cuda_device((unsigned)info.device);
    } else {
        json_object_set_new(record->details, "kernel", json_string(info.cpu_kernel));
        json_object_set_new(record->details, "threads", json_integer(info.threads));
    }
    json_object_set_new(record->details, "checked", json_true());
}

static int open_arm(struct arm *arm, struct trial *trial, enum side side,
                    const struct backend *backend, struct error *error)
{
    struct grind_arm *self = allocate(1, sizeof *self);
    *arm = (struct arm){self, prepare, execute, check, agrees_with, close_arm};
    self->timeout = trial->plan.timeout;
    grind_sample_init(&self->sample, parameter(trial, "factor"), parameter(trial, "seeds"),
                      parameter(trial, "batch"));
    if (backend_open_grind(&self->context, backend, 0, error) < 0) {
        return -1;
    }
    describe(&trial->arms[side], backend, self->context);
    return 0;
}

static const struct workload_parameter parameters[] = {
    {"factor", "leading zero bits (default 20)", 1, GRIND_KECCAK_MAX_FACTOR},
    {"seeds", "searches in one sample (default: by factor and back ends)", 1,
     GRIND_SAMPLE_MAX_SEEDS},
    {"batch", "seeds passed in one call (default 1)", 1, GRIND_SAMPLE_MAX_SEEDS},
    {0},
};

const struct workload grind_workload = {"grind", "Keccak proof-of-work nonce search", parameters,
                                        plan, open_arm};
