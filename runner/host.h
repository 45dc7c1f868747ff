/* Describing the machine and its devices. */
#ifndef RUNNER_HOST_H
#define RUNNER_HOST_H

#include "core/json.h"

json_t *host_describe(void);

/* NULL if there is no such device. */
json_t *host_describe_cuda_device(unsigned ordinal);

/* The same for a GPU that NVML found, with less to say if CUDA cannot reach it. */
json_t *host_describe_gpu(const char *uuid, const char *name);

/* Since boot, over all processors. */
struct cpu_ticks {
    double total, idle, stolen;
};

struct cpu_ticks host_cpu_ticks(void);

/* The share of the time since then that a hypervisor gave to others. */
double host_steal_pct_since(struct cpu_ticks then);

/* The last minute's load average. */
double host_load(void);

#endif
