#include "runner/watch.h"

#include "core/memory.h"
#include "runner/gpu_observer.h"
#include "runner/host.h"
#include "runner/reasons.h"
#include "sys/clock.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The energy counter moves about ten times a second, so a shorter run mostly misses its ticks. */
static const double ROUGH_ENERGY_BELOW_SECONDS = 0.5;

/* Executions added up, over a block or a trial. */
struct tally {
    struct cpu_ticks ticks_at_start;
    double max_load;
    unsigned executions[SIDES];
    double seconds[SIDES];
    struct gpu_tally {
        struct gpu_observation merged;
        double joules[SIDES];
    } gpus[NVML_MAX_DEVICES];
};

struct watch {
    struct gpu_observer observer;
    struct trial *trial;
    struct tally block, kept;
    int64_t execution_started;
    bool in_use[NVML_MAX_DEVICES]; /* by either arm; what happens on the others is no concern */
    struct arm_use {
        int gpu; /* the last that it was seen on, or -1 */
        unsigned on_gpu, off_gpu;
        bool last_was_off;
    } arms[SIDES];
};

struct watch *watch_open(void)
{
    struct watch *watch = allocate(1, sizeof *watch);
    gpu_observer_open(&watch->observer);
    return watch;
}

void watch_close(struct watch *watch)
{
    if (watch) {
        gpu_observer_close(&watch->observer);
        free(watch);
    }
}

static unsigned gpu_count(const struct watch *watch)
{
    return nvml_device_count(watch->observer.nvml);
}

static void start_tally(struct tally *tally)
{
    *tally = (struct tally){.ticks_at_start = host_cpu_ticks()};
}

void watch_begin_trial(struct watch *watch, struct trial *trial)
{
    watch->trial = trial;
    start_tally(&watch->kept);
    watch->arms[SIDE_A] = watch->arms[SIDE_B] = (struct arm_use){.gpu = -1};
    for (unsigned i = 0; i < gpu_count(watch); i++) {
        struct observed_gpu *gpu = &watch->observer.gpus[i];
        watch->in_use[i] = false;
        gpu->least_idle_memory = 0;
        for (int side = 0; side < SIDES; side++) {
            const char *uuid = json_member_text(trial->arms[side].device, "uuid", "");
            if (strcmp(uuid, nvml_device(watch->observer.nvml, i)->uuid) == 0) {
                watch->arms[side].gpu = (int)i;
                watch->in_use[i] = gpu->has_our_context = true;
            }
        }
    }
}

void watch_begin_execution(struct watch *watch, enum side side)
{
    bool runs_command = watch->trial->arms[side].command;
    gpu_observer_start(&watch->observer, runs_command, runs_command ? -1 : watch->arms[side].gpu);
    watch->execution_started = clock_ns();
}

static unsigned larger(unsigned a, unsigned b)
{
    return a > b ? a : b;
}

static void merge(struct gpu_observation *sum, const struct gpu_observation *part)
{
    sum->shared |= part->shared;
    sum->unclear |= part->unclear && part->used;
    sum->other_process = part->other_process ? part->other_process : sum->other_process;
    sum->throttle_reasons |= part->throttle_reasons;
    sum->max_temperature_c = larger(sum->max_temperature_c, part->max_temperature_c);
    sum->max_mhz = larger(sum->max_mhz, part->max_mhz);
    if (part->min_mhz && (!sum->min_mhz || part->min_mhz < sum->min_mhz)) {
        sum->min_mhz = part->min_mhz;
    }
}

void watch_end_execution(struct watch *watch, enum side side)
{
    struct arm_use *arm = &watch->arms[side];
    bool used = false;
    bool unclear = false;
    watch->block.seconds[side] += seconds_since(watch->execution_started);
    gpu_observer_stop(&watch->observer);
    watch->block.executions[side]++;
    for (unsigned i = 0; i < gpu_count(watch); i++) {
        const struct gpu_observation *seen = &watch->observer.gpus[i].seen;
        merge(&watch->block.gpus[i].merged, seen);
        watch->block.gpus[i].joules[side] += seen->joules;
        unclear |= seen->unclear;
        if (seen->used && !seen->unclear) {
            used = watch->in_use[i] = true;
            arm->gpu = (int)i;
        }
    }
    arm->last_was_off = !used && !unclear;
    arm->on_gpu += used;
    arm->off_gpu += arm->last_was_off;
}

int watch_check_gpu_use(const struct watch *watch, enum side side, struct error *error)
{
    if (!watch->arms[side].last_was_off ||
        !json_is_true(json_object_get(watch->trial->arms[side].details, "require_gpu"))) {
        return 0;
    }
    return fail_because(error, REASON_NO_GPU, "it must use a GPU (require_gpu), and %s",
                        gpu_count(watch) ? "NVML did not see it on one"
                                         : "this host has none that NVML can watch");
}

void watch_begin_block(struct watch *watch)
{
    start_tally(&watch->block);
}

static json_t *reading_json(unsigned reading)
{
    return reading ? json_integer(reading) : json_null();
}

static bool energy_is_rough(const struct tally *tally, enum side side)
{
    return tally->seconds[side] < ROUGH_ENERGY_BELOW_SECONDS * tally->executions[side];
}

static json_t *gpu_json(const struct watch *watch, const struct tally *tally, unsigned index)
{
    const struct nvml_device *device = nvml_device(watch->observer.nvml, index);
    const struct gpu_tally *gpu = &tally->gpus[index];
    json_t *reasons = json_array();
    for (uint64_t bit = 1; bit != 0; bit <<= 1) {
        if (gpu->merged.throttle_reasons & bit && nvml_throttle_name(bit)) {
            json_array_append_new(reasons, json_string(nvml_throttle_name(bit)));
        }
    }
    /* clang-format off */
    return json_pack("{so so so so so so s{sb sb} s{so so}}",
                     "uuid", json_of_text(device->uuid),
                     "name", json_of_text(device->name),
                     "min_sm_mhz", reading_json(gpu->merged.min_mhz),
                     "max_sm_mhz", reading_json(gpu->merged.max_mhz),
                     "max_temperature_c", reading_json(gpu->merged.max_temperature_c),
                     "throttle_reasons", reasons,
                     "joules_are_rough",
                         "a", energy_is_rough(tally, SIDE_A),
                         "b", energy_is_rough(tally, SIDE_B),
                     "joules_per_run",
                         "a", json_of_number(gpu->joules[SIDE_A] / tally->executions[SIDE_A]),
                         "b", json_of_number(gpu->joules[SIDE_B] / tally->executions[SIDE_B]));
    /* clang-format on */
}

static json_t *tally_json(const struct watch *watch, const struct tally *tally)
{
    json_t *gpus = json_array();
    for (unsigned i = 0; i < gpu_count(watch); i++) {
        if (watch->in_use[i]) {
            json_array_append_new(gpus, gpu_json(watch, tally, i));
        }
    }
    return json_pack("{so so so}", "load", json_of_number(tally->max_load), "steal_pct",
                     json_of_number(host_steal_pct_since(tally->ticks_at_start)), "gpus", gpus);
}

static char *disturbance(const struct gpu_observation *seen, const char *gpu)
{
    uint64_t slowdown = seen->throttle_reasons & THROTTLE_DISTURBING;
    if (seen->shared && seen->other_process) {
        return format_text("another program (process %d) was using the %s", seen->other_process,
                           gpu);
    }
    if (seen->shared) {
        return format_text("another program was using the %s", gpu);
    }
    return slowdown ? format_text("the %s was throttled (%s)", gpu,
                                  nvml_throttle_name(slowdown & -slowdown))
                    : NULL;
}

void watch_end_block(struct watch *watch, struct block *block)
{
    const struct tally *tally = &watch->block;
    watch->block.max_load = host_load();
    block->readings = tally_json(watch, tally);
    for (unsigned i = 0; i < gpu_count(watch) && !block->set_aside; i++) {
        if (watch->in_use[i] || tally->gpus[i].merged.unclear) {
            block->set_aside =
                disturbance(&tally->gpus[i].merged, nvml_device(watch->observer.nvml, i)->name);
        }
    }
    watch->kept.max_load = fmax(watch->kept.max_load, tally->max_load);
    for (int side = 0; side < SIDES && !block->set_aside; side++) {
        watch->kept.seconds[side] += tally->seconds[side];
        watch->kept.executions[side] += tally->executions[side];
        for (unsigned i = 0; i < gpu_count(watch); i++) {
            merge(&watch->kept.gpus[i].merged, &tally->gpus[i].merged);
            watch->kept.gpus[i].joules[side] += tally->gpus[i].joules[side];
        }
    }
}

static void label_command_arm(const struct watch *watch, struct arm_record *record,
                              const struct arm_use *use)
{
    if (use->on_gpu > 0) {
        const struct nvml_device *device = nvml_device(watch->observer.nvml, (unsigned)use->gpu);
        replace_text(&record->backend, use->off_gpu > 0 ? "mixed" : "cuda");
        record->device = host_describe_gpu(device->uuid, device->name);
    } else if (!record->backend && use->off_gpu > 0) {
        replace_text(&record->backend, "cpu");
    }
}

void watch_end_trial(struct watch *watch)
{
    struct trial *trial = watch->trial;
    const char *method = watch->observer.by_process_id ? "process ids" : "idle comparison";
    trial->machine = tally_json(watch, &watch->kept);
    json_object_set_new(trial->machine, "gpu_watch",
                        json_of_text(gpu_count(watch) ? method : NULL));
    for (int side = 0; side < SIDES; side++) {
        if (trial->arms[side].command) {
            label_command_arm(watch, &trial->arms[side], &watch->arms[side]);
        }
    }
}
