/*
 * The search over whole 64-bit lanes, LANE_WIDTH nonces at a time. Beside what keccak_round.h
 * needs, the includer defines lane_broadcast(), lane_of_nonces() and lane_hits().
 */
#ifndef KERNELS_GRIND_SCAN_LANES_H
#define KERNELS_GRIND_SCAN_LANES_H

#include "kernels/grind/keccak_round.h"
#include "kernels/grind/scan.h"

KECCAK_INLINE void keccak_round(lane *state, int round)
{
    static const uint64_t round_constants[] = KECCAK_ROUND_CONSTANTS;
    keccak_round_without_iota(state);
    state[0] ^= lane_broadcast(round_constants[round]);
}

KECCAK_INLINE uint32_t scan_lanes(const struct keccak_target *target, uint64_t zero_mask,
                                  uint64_t first, uint32_t count)
{
    const struct keccak_target inner = *target;
    for (uint32_t offset = 0; offset < count; offset += LANE_WIDTH) {
        lane state[KECCAK_LANES] = {lane_broadcast(inner.lanes[0]),
                                    lane_broadcast(inner.lanes[1]),
                                    lane_broadcast(inner.lanes[2]),
                                    lane_broadcast(inner.lanes[3]),
                                    [KECCAK_NONCE_LANE] = lane_of_nonces(first + offset),
                                    [KECCAK_PAD_START_LANE] = lane_broadcast(KECCAK_PAD_START),
                                    [KECCAK_PAD_END_LANE] = lane_broadcast(KECCAK_PAD_END)};
        keccak_round(state, 0);
        for (int round = 1; round < KECCAK_ROUNDS - 1; round += 2) {
            keccak_round(state, round);
            keccak_round(state, round + 1);
        }
        keccak_round(state, KECCAK_ROUNDS - 1);
        unsigned hits = lane_hits(state[0], zero_mask);
        if (hits) {
            return offset + (uint32_t)__builtin_ctz(hits);
        }
    }
    return count;
}

#endif
