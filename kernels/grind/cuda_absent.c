/* Stands in for cuda.cu in a build without the CUDA toolkit. */
#include "kernels/grind/device.h"
#include "kernels/grind/status.h"

grind_status grind_cuda_open(struct grind_device **device, unsigned ordinal)
{
    *device = NULL;
    return grind_fail(GRIND_ERROR_UNAVAILABLE, "cuda:%u needs a build with CUDA", ordinal);
}
