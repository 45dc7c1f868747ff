/*
 * The search kernel. Warps draw tickets for 32 nonces each, in order, from a counter per seed. A
 * hit closes that counter: every smaller nonce is then already in some warp's hands.
 */
#ifndef KERNELS_GRIND_CUDA_KERNEL_CUH
#define KERNELS_GRIND_CUDA_KERNEL_CUH

#include "kernels/grind/cuda_hash.cuh"
#include "kernels/grind/device.h"

constexpr unsigned BLOCK_THREADS = 128;
constexpr unsigned BLOCK_WARPS = BLOCK_THREADS / WARP;
constexpr unsigned MAX_BLOCKS_PER_SM = 5; /* the most that leaves enough registers */
constexpr uint32_t DRAW_CLOSED = 1U << 31;

static_assert(KECCAK_ROUNDS % BLOCK_WARPS == 0, "fill() gives each warp equally many rounds");
static_assert(DEVICE_MAX_SEEDS == 2 * WARP, "open_seeds() looks at two seeds a thread");

/* All zero between launches. */
struct SearchState {
    struct alignas(128) {
        uint32_t next_ticket;
        uint32_t inverted_best; /* so that zero means DEVICE_NO_NONCE */
    } seeds[DEVICE_MAX_SEEDS];
    uint32_t finished_blocks;
};

/* Passed by value, which saves a copy to the device before each launch. */
struct Launch {
    SearchState *state;
    volatile uint64_t *answers; /* host memory: `serial` above each seed's offset */
    uint64_t start;
    uint64_t zero_mask;
    uint32_t tickets;
    uint32_t count;
    uint32_t serial;
    keccak_target targets[DEVICE_MAX_SEEDS];
};

static __device__ __forceinline__ void search_seed(const Launch &launch, unsigned seed,
                                                   const IotaTable &table)
{
    const uint64_t *words = launch.targets[seed].lanes;
    const lane inner[] = {slice(words[0]), slice(words[1]), slice(words[2]), slice(words[3])};
    const lane zero_mask = slice(launch.zero_mask);
    auto *progress = &launch.state->seeds[seed];
    for (;;) {
        uint32_t ticket = warp_thread() == 0 ? atomicAdd(&progress->next_ticket, 1) : 0;
        __syncwarp();
        ticket = warp_or(ticket);
        if (ticket >= launch.tickets) {
            return;
        }
        uint32_t offset = ticket * WARP;
        uint32_t hits = hash_32_nonces(inner, zero_mask, launch.start + offset, table);
        if (hits != 0) {
            atomicOr(&progress->next_ticket, DRAW_CLOSED);
            atomicMax(&progress->inverted_best, ~(offset + __ffs(static_cast<int>(hits)) - 1));
        }
    }
}

/* A bit for each of the 32 seeds from `first` that has tickets left. */
static __device__ __forceinline__ uint64_t open_seeds(const Launch &launch, unsigned first)
{
    unsigned seed = first + warp_thread();
    const volatile uint32_t *next_ticket = &launch.state->seeds[seed].next_ticket;
    bool is_open = seed < launch.count && *next_ticket < launch.tickets;
    return static_cast<uint64_t>(__ballot_sync(WHOLE_WARP, is_open)) << first;
}

/* Warps spread evenly over the open seeds: the fewer on a seed, the less its end wastes. */
static __device__ __forceinline__ unsigned choose_seed(uint64_t open)
{
    unsigned rank = (blockIdx.x * BLOCK_WARPS + threadIdx.x / WARP) % __popcll(open);
    /* The chosen seed is the number of positions that have at most `rank` open ones up to them. */
    uint64_t up_to_mine = (2ULL << warp_thread()) - 1;
    unsigned low = __popcll(open & up_to_mine);
    unsigned high = __popcll(open & (up_to_mine << WARP | WHOLE_WARP));
    return __popc(__ballot_sync(WHOLE_WARP, low <= rank)) +
           __popc(__ballot_sync(WHOLE_WARP, high <= rank));
}

/* The last block out hands over the answers and zeroes the state, so the host copies nothing. */
static __device__ __forceinline__ void finish(const Launch &launch)
{
    SearchState *state = launch.state;
    __threadfence();
    __syncthreads();
    bool last =
        threadIdx.x == 0 && atomicInc(&state->finished_blocks, gridDim.x - 1) == gridDim.x - 1;
    if (__syncthreads_or(last) && threadIdx.x < launch.count) {
        __threadfence();
        uint32_t best = ~atomicExch(&state->seeds[threadIdx.x].inverted_best, 0);
        launch.answers[threadIdx.x] = static_cast<uint64_t>(launch.serial) << 32 | best;
        state->seeds[threadIdx.x].next_ticket = 0;
    }
}

static __global__
__launch_bounds__(BLOCK_THREADS, MAX_BLOCKS_PER_SM) void keccak_search_kernel(const Launch launch)
{
    __shared__ IotaTable table;
    fill(table, BLOCK_WARPS);
    uint64_t open = UINT64_MAX >> (DEVICE_MAX_SEEDS - launch.count);
    while (open != 0) {
        search_seed(launch, choose_seed(open), table);
        open = launch.count == 1 ? 0 : open_seeds(launch, 0) | open_seeds(launch, WARP);
    }
    finish(launch);
}

#endif
