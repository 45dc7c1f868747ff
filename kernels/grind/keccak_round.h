/*
 * One Keccak round, for any representation of a lane. The includer defines the type `lane`, the
 * functions lane_xor3() and lane_chi(), and the macro LANE_ROTATE(lane, literal).
 */
#ifndef KERNELS_GRIND_KECCAK_ROUND_H
#define KERNELS_GRIND_KECCAK_ROUND_H

#include "kernels/grind/keccak_constants.h"

#ifdef __CUDACC__
#define KECCAK_INLINE static __device__ __forceinline__
#define KECCAK_UNROLL _Pragma("unroll")
#else
#define KECCAK_INLINE static inline __attribute__((always_inline))
#define KECCAK_UNROLL _Pragma("GCC unroll 25")
#endif

#define RHO_PI_CHI(y, s0, r0, s1, r1, s2, r2, s3, r3, s4, r4)                                      \
    {                                                                                              \
        const lane row[5] = {LANE_ROTATE(mixed[s0], r0), LANE_ROTATE(mixed[s1], r1),               \
                             LANE_ROTATE(mixed[s2], r2), LANE_ROTATE(mixed[s3], r3),               \
                             LANE_ROTATE(mixed[s4], r4)};                                          \
        KECCAK_UNROLL                                                                              \
        for (int x = 0; x < 5; x++) {                                                              \
            state[5 * (y) + x] = lane_chi(row[x], row[(x + 1) % 5], row[(x + 2) % 5]);             \
        }                                                                                          \
    }

/* Always inlined, so the compiler folds a first round's constants and drops a last one's rest. */
KECCAK_INLINE void keccak_round_without_iota(lane *state)
{
    lane parity[5];
    lane mixed[KECCAK_LANES];
    KECCAK_UNROLL
    for (int x = 0; x < 5; x++) {
        lane three = lane_xor3(state[x], state[x + 5], state[x + 10]);
        parity[x] = lane_xor3(three, state[x + 15], state[x + 20]);
    }
    /* A column at a time: that keeps 31 values alive, and AVX-512 has 32 registers. */
    KECCAK_UNROLL
    for (int x = 0; x < 5; x++) {
        lane turned = LANE_ROTATE(parity[(x + 1) % 5], 1);
        KECCAK_UNROLL
        for (int i = x; i < KECCAK_LANES; i += 5) {
            mixed[i] = lane_xor3(state[i], parity[(x + 4) % 5], turned);
        }
    }
    KECCAK_ROWS(RHO_PI_CHI)
}

#endif
