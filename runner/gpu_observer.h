/* Watches every GPU through one execution: who was on it, and how it ran. */
#ifndef RUNNER_GPU_OBSERVER_H
#define RUNNER_GPU_OBSERVER_H

#include "runner/nvml.h"

#include <pthread.h>

/* Set to "pid" or "idle" to choose how an arm's processes are told from other programs'. */
#define GPU_METHOD_VARIABLE "ABBENCH_GPU_WATCH"

struct gpu_observation {
    bool used;                 /* by the arm */
    bool unclear;              /* another program came or went, so `used` may be its doing */
    bool shared;               /* with another program */
    pid_t other_process;       /* 0 if unknown */
    unsigned min_mhz, max_mhz; /* while the arm was on it */
    unsigned max_temperature_c;
    uint64_t throttle_reasons;
    double joules;
};

struct gpu_observer {
    struct nvml *nvml;
    /* Else, as in a container: compare the device during a run with the idle one between runs. */
    bool by_process_id;
    struct observed_gpu {
        bool has_our_context; /* a built-in arm made one, and it stays until this process ends */
        uint64_t least_idle_memory;
        struct nvml_reading before;
        double joules_before;
        struct gpu_observation seen;
    } gpus[NVML_MAX_DEVICES];

    bool runs_command;
    pthread_t thread;
    bool has_thread, stopping;
    pthread_mutex_t lock;
    pthread_cond_t stop;
};

void gpu_observer_open(struct gpu_observer *observer);
void gpu_observer_close(struct gpu_observer *observer);

/* `own_gpu` is the index of the device that a built-in arm runs on, or -1. */
void gpu_observer_start(struct gpu_observer *observer, bool runs_command, int own_gpu);

/* Afterwards each gpus[i].seen is complete. */
void gpu_observer_stop(struct gpu_observer *observer);

#endif
