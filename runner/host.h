/* Describing the machine and its devices. */
#ifndef RUNNER_HOST_H
#define RUNNER_HOST_H

#include "core/json.h"

json_t *host_describe(void);

/* NULL if there is no such device. */
json_t *host_describe_cuda_device(unsigned ordinal);

#endif
