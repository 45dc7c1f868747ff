#include "kernels/cuda/devices.h"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <cuda_runtime.h>

static const char *explain(cudaError_t error)
{
    int driver = 0;
    if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0) {
        return "no NVIDIA driver is installed";
    }
    if (error == cudaErrorInsufficientDriver) {
        return "the NVIDIA driver is older than this build's CUDA runtime; update the driver, or "
               "build with an older toolkit";
    }
    if (error == cudaErrorNoDevice || error == cudaSuccess) {
        return "the NVIDIA driver shows no GPU; check nvidia-smi and CUDA_VISIBLE_DEVICES";
    }
    return cudaGetErrorString(error);
}

unsigned cuda_device_count(const char **why_none)
{
    const char *hidden = getenv("GRIND_NO_GPU");
    if (hidden && *hidden && strcmp(hidden, "0") != 0) {
        *why_none = "GRIND_NO_GPU is set; unset it to use a GPU";
        return 0;
    }
    int count = 0;
    cudaError_t error = cudaGetDeviceCount(&count);
    if (error != cudaSuccess || count == 0) {
        *why_none = explain(error);
        return 0;
    }
    return static_cast<unsigned>(count);
}

static void format_uuid(char *text, const cudaUUID_t &uuid)
{
    text += snprintf(text, sizeof "GPU", "GPU");
    for (int i = 0; i < 16; i++) {
        bool starts_group = i == 0 || i == 4 || i == 6 || i == 8 || i == 10;
        text += snprintf(text, sizeof "-ff", starts_group ? "-%02x" : "%02x",
                         static_cast<unsigned char>(uuid.bytes[i]));
    }
}

bool cuda_device_describe(cuda_device *device, unsigned ordinal)
{
    cudaDeviceProp properties{};
    if (cudaGetDeviceProperties(&properties, static_cast<int>(ordinal)) != cudaSuccess ||
        cudaDriverGetVersion(&device->driver_cuda_version) != cudaSuccess ||
        cudaRuntimeGetVersion(&device->runtime_cuda_version) != cudaSuccess) {
        return false;
    }
    device->ordinal = ordinal;
    snprintf(device->name, sizeof device->name, "%s", properties.name);
    format_uuid(device->uuid, properties.uuid);
    device->memory_bytes = properties.totalGlobalMem;
    device->major = properties.major;
    device->minor = properties.minor;
    device->multiprocessors = properties.multiProcessorCount;
    return true;
}
