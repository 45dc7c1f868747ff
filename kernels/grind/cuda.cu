/* The host side of the CUDA back end: buffers, launching and waiting. */
#include "kernels/cuda/scope.cuh"
#include "kernels/grind/cuda_kernel.cuh"
#include "kernels/grind/status.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <new>

namespace
{

/* About 50 ms of work at a Hopper multiprocessor's speed. */
constexpr uint32_t WINDOW_HASHES_PER_SM = 1U << 21;
constexpr uint32_t MAX_WINDOW_HASHES = 1U << 30;
constexpr unsigned SPINS_BETWEEN_ERROR_CHECKS = 1U << 20;

struct CudaDevice : grind_device {
    explicit CudaDevice(unsigned device_ordinal)
        : grind_device(), ordinal(device_ordinal), scope(static_cast<int>(device_ordinal))
    {
    }

    unsigned ordinal;
    DeviceScope scope;
    cudaStream_t stream = nullptr;
    void *host_answers = nullptr;
    Launch launch{};
    int multiprocessors = 0;
    int max_blocks_per_sm = 0;
    bool state_is_zero = false;
};

const void *kernel()
{
    return reinterpret_cast<const void *>(keccak_search_kernel);
}

cudaError_t allocate(CudaDevice &device)
{
    CUDA_TRY(cudaDeviceGetAttribute(&device.multiprocessors, cudaDevAttrMultiProcessorCount,
                                    static_cast<int>(device.ordinal)));
    CUDA_TRY(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&device.max_blocks_per_sm, kernel(),
                                                           BLOCK_THREADS, 0));
    CUDA_TRY(cudaStreamCreateWithFlags(&device.stream, cudaStreamNonBlocking));
    CUDA_TRY(cudaMalloc(&device.launch.state, sizeof(SearchState)));

    constexpr size_t answer_bytes = DEVICE_MAX_SEEDS * sizeof(uint64_t);
    void *mapped = nullptr;
    CUDA_TRY(cudaHostAlloc(&device.host_answers, answer_bytes, cudaHostAllocMapped));
    CUDA_TRY(cudaHostGetDevicePointer(&mapped, device.host_answers, 0));
    device.launch.answers = static_cast<uint64_t *>(mapped);
    return cudaSuccess;
}

/* More warps hash faster, but each has a ticket in flight when the search ends. */
unsigned block_count(const CudaDevice &device, const device_window &window)
{
    constexpr uint64_t tickets_per_warp = 16;
    uint64_t per_seed = std::min<uint64_t>(1ULL << std::min(window.factor, 32U), window.length);
    uint64_t blocks = per_seed * window.count / (BLOCK_THREADS * tickets_per_warp);
    uint64_t per_sm = std::min<uint64_t>(blocks / device.multiprocessors, device.max_blocks_per_sm);
    return static_cast<unsigned>(std::max<uint64_t>(per_sm, 1)) * device.multiprocessors;
}

/* Watching the answer arrive is several microseconds quicker than waiting for the stream. */
cudaError_t await_answer(const CudaDevice &device, unsigned seed, uint32_t *offset)
{
    const auto *slot = static_cast<const volatile uint64_t *>(device.host_answers) + seed;
    bool stream_was_idle = false;
    for (unsigned spin = 1;; spin++) {
        uint64_t answer = *slot;
        if (answer >> 32 == device.launch.serial) {
            *offset = static_cast<uint32_t>(answer);
            return cudaSuccess;
        }
        if (spin % SPINS_BETWEEN_ERROR_CHECKS == 0) {
            if (stream_was_idle) {
                return cudaErrorLaunchFailure;
            }
            cudaError_t state = cudaStreamQuery(device.stream);
            if (state != cudaSuccess && state != cudaErrorNotReady) {
                return state;
            }
            stream_was_idle = state == cudaSuccess;
        }
    }
}

cudaError_t run_window(CudaDevice &device, const device_window &window, uint32_t *offsets)
{
    Launch &launch = device.launch;
    if (!device.state_is_zero) {
        CUDA_TRY(cudaMemsetAsync(launch.state, 0, sizeof(SearchState), device.stream));
    }
    device.state_is_zero = false;

    launch.start = window.start;
    launch.zero_mask = keccak_zero_mask(window.factor);
    launch.tickets = window.length / WARP;
    launch.count = window.count;
    launch.serial = launch.serial % UINT32_MAX + 1; /* never 0, which marks an empty slot */
    memcpy(launch.targets, window.targets, window.count * sizeof *window.targets);
    memset(device.host_answers, 0, window.count * sizeof(uint64_t));

    void *arguments[] = {&launch};
    CUDA_TRY(cudaLaunchKernel(kernel(), block_count(device, window), BLOCK_THREADS, arguments, 0,
                              device.stream));
    for (unsigned seed = 0; seed < window.count; seed++) {
        CUDA_TRY(await_answer(device, seed, &offsets[seed]));
    }
    device.state_is_zero = true;
    return cudaSuccess;
}

grind_status search_window(grind_device *base, const device_window *window, uint32_t *offsets)
{
    auto &device = *static_cast<CudaDevice *>(base);
    cudaError_t error = device.scope.run([&] { return run_window(device, *window, offsets); });
    if (error != cudaSuccess) {
        return grind_fail(GRIND_ERROR_DEVICE, "cuda:%u failed: %s", device.ordinal,
                          cudaGetErrorString(error));
    }
    return GRIND_OK;
}

void close_device(grind_device *base)
{
    auto *device = static_cast<CudaDevice *>(base);
    device->scope.run([&] {
        if (device->stream) {
            cudaStreamSynchronize(device->stream);
            cudaStreamDestroy(device->stream);
        }
        cudaFreeHost(device->host_answers);
        return cudaFree(device->launch.state);
    });
    free(device);
}

} // namespace

grind_status grind_cuda_open(grind_device **device, unsigned ordinal)
{
    /* Not plain `new`, which would make C programs link the C++ runtime. */
    void *memory = malloc(sizeof(CudaDevice));
    if (!memory) {
        return grind_fail(GRIND_ERROR_RESOURCES, "out of memory");
    }
    auto *opened = new (memory) CudaDevice(ordinal);
    cudaError_t error = opened->scope.run([&] { return allocate(*opened); });
    if (error != cudaSuccess) {
        close_device(opened);
        bool no_code = error == cudaErrorNoKernelImageForDevice;
        return grind_fail(GRIND_ERROR_UNAVAILABLE, "cannot use cuda:%u: %s; %s", ordinal,
                          cudaGetErrorString(error),
                          no_code ? "it needs compute capability 7.5 or more, named in CUDA_ARCHS"
                                  : "see what nvidia-smi says of it");
    }
    opened->search = search_window;
    opened->close = close_device;
    opened->window_hashes = static_cast<uint32_t>(std::min<uint64_t>(
        uint64_t{WINDOW_HASHES_PER_SM} * opened->multiprocessors, MAX_WINDOW_HASHES));
    *device = opened;
    return GRIND_OK;
}
