/* Finding CUDA devices. In a build without the toolkit there are none. */
#ifndef KERNELS_CUDA_DEVICES_H
#define KERNELS_CUDA_DEVICES_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct cuda_device {
    unsigned ordinal;
    char name[256];
    char uuid[41]; /* as nvidia-smi writes it */
    uint64_t memory_bytes;
    int major, minor; /* compute capability */
    int multiprocessors;
    int driver_cuda_version; /* 13000 for 13.0 */
    int runtime_cuda_version;
};

/* With no device, `why_none` is set to a static text that gives the cause and the fix. */
unsigned cuda_device_count(const char **why_none);

bool cuda_device_describe(struct cuda_device *device, unsigned ordinal);

#ifdef __cplusplus
}
#endif

#endif
