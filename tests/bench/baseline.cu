/*
 * The design that provers use today: a state of 64-bit lanes per thread, rolled rounds, rho offsets
 * in constant memory, 1024 x 256 threads striding, atomicMin, and a copy each way per launch.
 */
#include "tests/bench/baseline.h"

extern "C" {
#include "kernels/grind/keccak.h"
}
#include "kernels/grind/keccak_constants.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>

using nonce_t = unsigned long long;

static __constant__ uint64_t round_constants[KECCAK_ROUNDS] = KECCAK_ROUND_CONSTANTS;
static __constant__ unsigned rho_offsets[KECCAK_LANES] = {
    0, 1, 62, 28, 27, 36, 44, 6, 55, 20, 3, 10, 43, 25, 39, 41, 45, 15, 21, 8, 18, 2, 61, 56, 14};

static nonce_t *device_best;

static __device__ __forceinline__ uint64_t rotate(uint64_t value, unsigned bits)
{
    return bits == 0 ? value : value << bits | value >> (64 - bits);
}

static __device__ __forceinline__ void permute(uint64_t *state)
{
#pragma unroll 1
    for (uint64_t constant : round_constants) {
        uint64_t parity[5];
        uint64_t moved[KECCAK_LANES];
#pragma unroll
        for (int x = 0; x < 5; x++) {
            parity[x] = state[x] ^ state[x + 5] ^ state[x + 10] ^ state[x + 15] ^ state[x + 20];
        }
#pragma unroll
        for (int i = 0; i < KECCAK_LANES; i++) {
            int x = i % 5;
            int y = i / 5;
            uint64_t theta = parity[(x + 4) % 5] ^ rotate(parity[(x + 1) % 5], 1);
            moved[y + 5 * ((2 * x + 3 * y) % 5)] = rotate(state[i] ^ theta, rho_offsets[i]);
        }
#pragma unroll
        for (int i = 0; i < KECCAK_LANES; i++) {
            int row = i - i % 5;
            state[i] = moved[i] ^ (~moved[row + (i + 1) % 5] & moved[row + (i + 2) % 5]);
        }
        state[0] ^= constant;
    }
}

static __global__ void baseline_kernel(keccak_target target, uint64_t zero_mask, nonce_t first,
                                       nonce_t end, volatile nonce_t *best)
{
    nonce_t stride = static_cast<nonce_t>(gridDim.x) * blockDim.x;
    nonce_t nonce = first + static_cast<nonce_t>(blockIdx.x) * blockDim.x + threadIdx.x;
    for (; nonce < end && nonce < *best; nonce += stride) {
        uint64_t state[KECCAK_LANES] = {target.lanes[0], target.lanes[1], target.lanes[2],
                                        target.lanes[3]};
        uint64_t high = __byte_perm(static_cast<uint32_t>(nonce), 0, 0x0123);
        state[KECCAK_NONCE_LANE] = high << 32 | __byte_perm(nonce >> 32, 0, 0x0123);
        state[KECCAK_PAD_START_LANE] = KECCAK_PAD_START;
        state[KECCAK_PAD_END_LANE] = KECCAK_PAD_END;
        permute(state);
        if ((state[0] & zero_mask) == 0) {
            atomicMin(const_cast<nonce_t *>(best), nonce);
        }
    }
}

static void require(cudaError_t error)
{
    if (error != cudaSuccess) {
        fprintf(stderr, "grind-bench: baseline: %s\n", cudaGetErrorString(error));
        exit(1);
    }
}

const char *baseline_open(void)
{
    static cudaDeviceProp properties;
    require(cudaGetDeviceProperties(&properties, 0));
    require(cudaMalloc(&device_best, sizeof *device_best));
    return properties.name;
}

uint64_t baseline_search(const uint8_t *seed, unsigned factor, uint64_t limit)
{
    keccak_target target = keccak_target_from_seed(seed, factor);
    uint64_t zero_mask = keccak_zero_mask(factor);
    /* Eight times the expected work, so that one launch nearly always does. */
    nonce_t per_launch = 1ULL << std::clamp(factor + 3, 18U, 28U);
    nonce_t best = UINT64_MAX;
    for (nonce_t first = 0; first < limit && best == UINT64_MAX; first += per_launch) {
        nonce_t end = std::min<nonce_t>(first + per_launch, limit);
        void *arguments[] = {&target, &zero_mask, &first, &end, &device_best};
        require(cudaMemcpy(device_best, &best, sizeof best, cudaMemcpyHostToDevice));
        require(cudaLaunchKernel(reinterpret_cast<const void *>(baseline_kernel), 1024, 256,
                                 arguments, 0, nullptr));
        require(cudaMemcpy(&best, device_best, sizeof best, cudaMemcpyDeviceToHost));
    }
    return best;
}
