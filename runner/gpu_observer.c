#include "runner/gpu_observer.h"

#include "sys/clock.h"
#include "sys/process_table.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    /* Often at first, to catch a short command on the device; then seldom, to disturb it little. */
    FIRST_INTERVAL_NS = 20000000,
    LONGEST_INTERVAL_NS = 100000000,
    /* Less than any CUDA context takes. */
    CONTEXT_BYTES = 64 << 20,
    /* The driver may list a process for a moment after it has ended. */
    SETTLE_TRIES = 10,
    SETTLE_MICROSECONDS = 20000
};

void gpu_observer_open(struct gpu_observer *observer)
{
    const char *method = getenv(GPU_METHOD_VARIABLE);
    *observer =
        (struct gpu_observer){.nvml = nvml_open(),
                              .by_process_id = method && *method ? strcmp(method, "pid") == 0
                                                                 : process_ids_are_the_hosts()};
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&observer->stop, &attributes);
    pthread_condattr_destroy(&attributes);
    pthread_mutex_init(&observer->lock, NULL);
}

void gpu_observer_close(struct gpu_observer *observer)
{
    nvml_close(observer->nvml);
    pthread_cond_destroy(&observer->stop);
    pthread_mutex_destroy(&observer->lock);
}

/* Between executions no arm's command is alive, so anyone but this process is another program. */
static bool idle_gpu_is_shared(pid_t *other, const struct gpu_observer *observer,
                               struct observed_gpu *gpu, const struct nvml_reading *reading)
{
    if (observer->by_process_id) {
        for (unsigned i = 0; i < reading->process_count; i++) {
            if (reading->processes[i] != getpid()) {
                *other = reading->processes[i];
                return true;
            }
        }
        return false;
    }
    /* Some containers list no processes at all, and memory is then the only sign. */
    if (gpu->least_idle_memory == 0 || reading->memory_used < gpu->least_idle_memory) {
        gpu->least_idle_memory = reading->memory_used;
    }
    return reading->process_count > gpu->has_our_context ||
           reading->memory_used > gpu->least_idle_memory + CONTEXT_BYTES;
}

static void note_condition(struct gpu_observation *seen, const struct nvml_reading *reading,
                           bool arm_is_on_it)
{
    seen->throttle_reasons |= reading->throttle_reasons;
    if (reading->temperature_c > seen->max_temperature_c) {
        seen->max_temperature_c = reading->temperature_c;
    }
    if (arm_is_on_it && reading->sm_mhz > 0) {
        seen->max_mhz = reading->sm_mhz > seen->max_mhz ? reading->sm_mhz : seen->max_mhz;
        seen->min_mhz =
            seen->min_mhz == 0 || reading->sm_mhz < seen->min_mhz ? reading->sm_mhz : seen->min_mhz;
    }
}

/* Returns whether the arm's command is on the device. */
static bool sort_processes(struct gpu_observation *seen, const struct nvml_reading *reading)
{
    bool found = false;
    for (unsigned i = 0; i < reading->process_count; i++) {
        pid_t process = reading->processes[i];
        if (process_is_in_family_of(process, getpid())) {
            found |= process != getpid();
        } else if (process_parent(process) != 0) { /* else it has just ended, and may be ours */
            seen->shared = true;
            seen->other_process = process;
        }
    }
    return found;
}

static void observe_running(const struct gpu_observer *observer, struct observed_gpu *gpu,
                            const struct nvml_reading *reading)
{
    bool newcomer = observer->by_process_id
                        ? sort_processes(&gpu->seen, reading)
                        : reading->process_count > gpu->before.process_count ||
                              reading->memory_used > gpu->before.memory_used + CONTEXT_BYTES;
    if (observer->runs_command) {
        gpu->seen.used |= newcomer;
    } else {
        gpu->seen.shared |= newcomer;
    }
    note_condition(&gpu->seen, reading, observer->runs_command ? newcomer : gpu->seen.used);
}

static void *poll_gpus(void *argument)
{
    struct gpu_observer *observer = argument;
    int64_t interval = FIRST_INTERVAL_NS;
    pthread_mutex_lock(&observer->lock);
    while (!observer->stopping) {
        int64_t due = clock_ns() + interval;
        const struct timespec until = {due / 1000000000, due % 1000000000};
        if (pthread_cond_timedwait(&observer->stop, &observer->lock, &until) == 0) {
            continue;
        }
        pthread_mutex_unlock(&observer->lock);
        for (unsigned i = 0; i < nvml_device_count(observer->nvml); i++) {
            struct nvml_reading reading = nvml_read(observer->nvml, i);
            observe_running(observer, &observer->gpus[i], &reading);
        }
        interval = interval < LONGEST_INTERVAL_NS ? interval + interval / 8 : interval;
        pthread_mutex_lock(&observer->lock);
    }
    pthread_mutex_unlock(&observer->lock);
    return NULL;
}

void gpu_observer_start(struct gpu_observer *observer, bool runs_command, int own_gpu)
{
    for (unsigned i = 0; i < nvml_device_count(observer->nvml); i++) {
        struct observed_gpu *gpu = &observer->gpus[i];
        gpu->before = nvml_read(observer->nvml, i);
        gpu->seen = (struct gpu_observation){.used = (int)i == own_gpu};
        gpu->seen.shared =
            idle_gpu_is_shared(&gpu->seen.other_process, observer, gpu, &gpu->before);
        gpu->joules_before = nvml_joules(observer->nvml, i);
    }
    observer->runs_command = runs_command;
    observer->stopping = false;
    observer->has_thread =
        observer->nvml && pthread_create(&observer->thread, NULL, poll_gpus, observer) == 0;
}

static void observe_end(struct gpu_observer *observer, unsigned index)
{
    struct observed_gpu *gpu = &observer->gpus[index];
    struct gpu_observation *seen = &gpu->seen;
    seen->joules = nvml_joules(observer->nvml, index) - gpu->joules_before;
    struct nvml_reading after = nvml_read(observer->nvml, index);
    note_condition(seen, &after, seen->used && !observer->runs_command);

    pid_t other = 0;
    bool shared = idle_gpu_is_shared(&other, observer, gpu, &after);
    for (int tries = 0; shared && !seen->shared && tries < SETTLE_TRIES; tries++) {
        usleep(SETTLE_MICROSECONDS);
        after = nvml_read(observer->nvml, index);
        shared = idle_gpu_is_shared(&other, observer, gpu, &after);
    }
    seen->unclear = observer->runs_command && !observer->by_process_id && shared != seen->shared;
    seen->shared |= shared;
    seen->other_process = shared && other ? other : seen->other_process;
}

void gpu_observer_stop(struct gpu_observer *observer)
{
    if (observer->has_thread) {
        pthread_mutex_lock(&observer->lock);
        observer->stopping = true;
        pthread_cond_signal(&observer->stop);
        pthread_mutex_unlock(&observer->lock);
        pthread_join(observer->thread, NULL);
    }
    for (unsigned i = 0; i < nvml_device_count(observer->nvml); i++) {
        observe_end(observer, i);
    }
}
