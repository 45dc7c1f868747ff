#include "runner/grind_workload.h"

#include "core/parse.h"
#include "runner/grind_sample.h"
#include "runner/host.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_FACTOR = 20, MAX_DEFAULT_SEEDS = 4096 };
enum { RUN_TIME, RUN_HASH_RATE, RUN_WALL_TIME };

/* Searches with this program's own libgrind, or has a checked-out build's sampler do it. */
struct grind_arm {
    struct grind_sample sample;
    double timeout;
    grind_context *context;

    struct timed_command sampler;
    size_t nonces_printed;
    uint64_t time_printed;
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

static void plan(struct trial *trial, const struct backend *backends, bool by_sampler)
{
    set_default(trial, "factor", DEFAULT_FACTOR);
    set_default(trial, "seeds", default_seed_count(parameter(trial, "factor"), backends));
    set_default(trial, "batch", 1);
    trial_add_judged_run(trial, "time", "ns")->self_reported = by_sampler;
    trial_add_run(trial, "hash_rate", "H/s")->higher_is_better = true;
    trial->runs[RUN_HASH_RATE].self_reported = by_sampler;
    if (by_sampler) {
        trial_add_run(trial, "wall_time", "ns");
    }
}

static int prepare(void *self, uint32_t seed, struct error *error)
{
    struct grind_arm *arm = self;
    grind_sample_draw(&arm->sample, seed);
    return arm->context ? 0 : command_prepare(&arm->sampler, seed, error);
}

static void fill_samples(struct sample *samples, const struct grind_arm *arm, double nanoseconds)
{
    samples[RUN_TIME].value = nanoseconds;
    samples[RUN_HASH_RATE].value = 1e9 * grind_sample_hashes(&arm->sample) / nanoseconds;
}

static int search_here(void *self, struct sample *samples, struct error *error)
{
    struct grind_arm *arm = self;
    int64_t nanoseconds = 0;
    if (grind_sample_search(&nanoseconds, &arm->sample, arm->context, arm->timeout, error) < 0) {
        return -1;
    }
    fill_samples(samples, arm, (double)nanoseconds);
    return 0;
}

static bool is_number_line(uint64_t *number, const char *line, const char *label)
{
    struct error ignored;
    return strncmp(line, label, strlen(label)) == 0 &&
           parse_integer(number, line + strlen(label), 0, UINT64_MAX, &ignored) == 0;
}

static void read_sampler_line(void *self, const char *line)
{
    struct grind_arm *arm = self;
    uint64_t number = 0;
    if (is_number_line(&number, line, GRIND_SAMPLER_TIME)) {
        arm->time_printed = number;
    } else if (is_number_line(&number, line, GRIND_SAMPLER_NONCE) &&
               arm->nonces_printed++ < arm->sample.count) {
        arm->sample.nonces[arm->nonces_printed - 1] = number;
    }
}

static int search_in_sampler(void *self, struct sample *samples, struct error *error)
{
    struct grind_arm *arm = self;
    arm->nonces_printed = 0;
    arm->time_printed = 0;
    if (command_execute(&arm->sampler, error) < 0) {
        return -1;
    }
    if (arm->nonces_printed != arm->sample.count || arm->time_printed == 0) {
        error_set(error, REASON_BAD_METRIC,
                  "the sampler must print a time_ns line and %zu nonce lines, and gave %zu nonces",
                  arm->sample.count, arm->nonces_printed);
        return fail_with_log(&arm->sampler.capture, error);
    }
    fill_samples(samples, arm, (double)arm->time_printed);
    samples[RUN_WALL_TIME].value = (double)arm->sampler.result.wall_ns;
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
    command_close(&arm->sampler);
    grind_sample_free(&arm->sample);
    free(arm);
}

static int open_context(struct grind_arm *arm, struct arm_record *record,
                        const struct backend *backend, struct error *error)
{
    grind_info info = {.size = sizeof info};
    if (backend_open_grind(&arm->context, backend, 0, error) < 0) {
        return -1;
    }
    grind_get_info(arm->context, &info);
    replace_text(&record->backend, backend->kind->label);
    if (info.device >= 0) {
        record->device = host_describe_cuda_device((unsigned)info.device);
    } else {
        json_object_set_new(record->details, "kernel", json_string(info.cpu_kernel));
        json_object_set_new(record->details, "threads", json_integer(info.threads));
    }
    return 0;
}

/* A sampler's word is not enough for the label "cuda": the machine watch must see it there. */
static void direct_sampler(struct grind_arm *arm, struct arm_record *record,
                           const struct backend *backend)
{
    bool on_gpu = backend->kind->grind == GRIND_BACKEND_CUDA;
    arm->sampler.on_line = read_sampler_line;
    arm->sampler.data = arm;
    json_object_set_new(arm->sampler.step.env, GRIND_SAMPLER_BACKEND,
                        on_gpu ? json_sprintf("cuda:%u", backend->ordinal)
                               : json_string(backend->kind->name));
    if (on_gpu) {
        json_object_set_new(record->details, "require_gpu", json_true());
    } else {
        replace_text(&record->backend, backend->kind->label);
    }
}

static int open_arm(struct arm *arm, struct trial *trial, enum side side,
                    const struct backend *backend, const struct placement *placement,
                    struct error *error)
{
    struct grind_arm *self = allocate(1, sizeof *self);
    *arm = (struct arm){self,  prepare,     placement ? search_in_sampler : search_here,
                        check, agrees_with, close_arm};
    self->timeout = trial->plan.timeout;
    grind_sample_init(&self->sample, parameter(trial, "factor"), parameter(trial, "seeds"),
                      parameter(trial, "batch"));
    json_object_set_new(trial->arms[side].details, "checked", json_true());
    if (!placement) {
        return open_context(self, &trial->arms[side], backend, error);
    }
    if (command_open(&self->sampler, placement, trial, side, error) < 0) {
        return -1;
    }
    direct_sampler(self, &trial->arms[side], backend);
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
