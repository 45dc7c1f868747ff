/*
 * Thirty-two Keccak permutations by one warp, bit-sliced across it.
 *
 * With a state per thread, three instructions in ten are rotations, and they share one pipe with
 * the logic. Here thread t holds bits 2t and 2t + 1 of every lane, and bit i of each word belongs
 * to nonce i. A rotation is then a warp shuffle, which runs beside the logic on another pipe.
 */
#ifndef KERNELS_GRIND_CUDA_HASH_CUH
#define KERNELS_GRIND_CUDA_HASH_CUH

#include "kernels/grind/keccak_constants.h"

#include <cstdint>

constexpr unsigned WARP = 32;
constexpr unsigned WHOLE_WARP = 0xffffffff;

struct lane {
    uint32_t even, odd;
};

static __device__ __forceinline__ unsigned warp_thread()
{
    return threadIdx.x % WARP;
}

/* Written out because the compiler would share subexpressions, and need more instructions. */
template <int Table>
static __device__ __forceinline__ uint32_t lop3(uint32_t a, uint32_t b, uint32_t c)
{
    uint32_t result = 0;
    asm("lop3.b32 %0, %1, %2, %3, %4;" : "=r"(result) : "r"(a), "r"(b), "r"(c), "n"(Table));
    return result;
}

static __device__ __forceinline__ lane lane_xor3(lane a, lane b, lane c)
{
    return {lop3<0x96>(a.even, b.even, c.even), lop3<0x96>(a.odd, b.odd, c.odd)};
}

static __device__ __forceinline__ lane lane_chi(lane a, lane b, lane c)
{
    return {lop3<0xd2>(a.even, b.even, c.even), lop3<0xd2>(a.odd, b.odd, c.odd)};
}

static __device__ __forceinline__ uint32_t from_thread_below(uint32_t word, unsigned distance)
{
    /* A shuffle takes its source modulo the warp's size. */
    return distance == 0 ? word
                         : __shfl_sync(WHOLE_WARP, word, static_cast<int>(threadIdx.x - distance));
}

static __device__ __forceinline__ lane lane_rotate(lane value, unsigned bits)
{
    if (bits % 2 == 0) {
        return {from_thread_below(value.even, bits / 2), from_thread_below(value.odd, bits / 2)};
    }
    return {from_thread_below(value.odd, bits / 2 + 1), from_thread_below(value.even, bits / 2)};
}

#define LANE_ROTATE lane_rotate

#include "kernels/grind/keccak_round.h"

/* The compiler knows that the result is the same in every thread, and drops divergence checks. */
static __device__ __forceinline__ uint32_t warp_or(uint32_t word)
{
#if __CUDA_ARCH__ >= 800
    return __reduce_or_sync(WHOLE_WARP, word);
#else
    for (int distance = WARP / 2; distance > 0; distance /= 2) {
        word |= __shfl_xor_sync(WHOLE_WARP, word, distance);
    }
    return __ballot_sync(WHOLE_WARP, word >> warp_thread() & 1);
#endif
}

/* This thread's share of a value that is the same for all 32 nonces. */
static __device__ __forceinline__ lane slice(uint64_t value)
{
    auto bits = static_cast<uint32_t>(value >> 2 * warp_thread());
    return {0 - (bits & 1), 0 - (bits >> 1 & 1)};
}

/* The nonces from `first`, a multiple of 32. Being big-endian, they differ in bits 56 to 60. */
static __device__ __forceinline__ lane slice_nonces(uint64_t first)
{
    uint64_t high = __byte_perm(static_cast<uint32_t>(first), 0, 0x0123);
    lane same = slice(high << 32 | __byte_perm(static_cast<uint32_t>(first >> 32), 0, 0x0123));
    unsigned thread = warp_thread();
    uint32_t even = thread == 28 ? 0xaaaaaaaa : thread == 29 ? 0xf0f0f0f0 : 0;
    uint32_t odd = thread == 28 ? 0xcccccccc : thread == 29 ? 0xff00ff00 : 0;
    return {same.even | even | (thread == 30 ? 0xffff0000 : 0), same.odd | odd};
}

/* The round constants, sliced once a block. */
struct IotaTable {
    uint2 slices[KECCAK_ROUNDS][WARP];
};

static __constant__ uint64_t round_constants[KECCAK_ROUNDS] = KECCAK_ROUND_CONSTANTS;

static __device__ __forceinline__ void fill(IotaTable &table, unsigned block_warps)
{
#pragma unroll
    for (unsigned first = 0; first < KECCAK_ROUNDS; first += block_warps) {
        unsigned round = first + threadIdx.x / WARP;
        lane constant = slice(round_constants[round]);
        table.slices[round][warp_thread()] = {constant.even, constant.odd};
    }
    __syncthreads();
}

static __device__ __forceinline__ void keccak_round(lane *state, const uint2 *&iota)
{
    keccak_round_without_iota(state);
    uint2 constant = *iota;
    iota += WARP;
    state[0].even ^= constant.x;
    state[0].odd ^= constant.y;
}

/* Unrolling every round overflows the instruction cache; three a turn is as fast as any. */
constexpr int ROUNDS_PER_TURN = 3;
constexpr int TURNS = 7;
static_assert(1 + TURNS * ROUNDS_PER_TURN + 2 == KECCAK_ROUNDS, "one before the loop, two after");

/* Returns a bit for each valid nonce of the 32 from `first`. */
static __device__ __forceinline__ uint32_t hash_32_nonces(const lane *inner, lane zero_mask,
                                                          uint64_t first, const IotaTable &table)
{
    lane state[KECCAK_LANES] = {inner[0], inner[1], inner[2], inner[3]};
    state[KECCAK_NONCE_LANE] = slice_nonces(first);
    state[KECCAK_PAD_START_LANE] = slice(KECCAK_PAD_START);
    state[KECCAK_PAD_END_LANE] = slice(KECCAK_PAD_END);

    const uint2 *iota = &table.slices[0][warp_thread()];
    keccak_round(state, iota);
#pragma unroll 1
    for (int turn = 0; turn < TURNS; turn++) {
#pragma unroll
        for (int round = 0; round < ROUNDS_PER_TURN; round++) {
            keccak_round(state, iota);
        }
    }
    keccak_round(state, iota);
    keccak_round(state, iota);
    return ~warp_or((state[0].even & zero_mask.even) | (state[0].odd & zero_mask.odd));
}

#endif
