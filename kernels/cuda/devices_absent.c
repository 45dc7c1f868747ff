/* Stands in for devices.cu in a build without the CUDA toolkit. */
#include "kernels/cuda/devices.h"

unsigned cuda_device_count(const char **why_none)
{
    *why_none = "this build has no CUDA support; put nvcc on PATH and run make again";
    return 0;
}

bool cuda_device_describe(struct cuda_device *device, unsigned ordinal)
{
    (void)device;
    (void)ordinal;
    return false;
}
