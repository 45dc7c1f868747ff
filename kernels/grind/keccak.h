/* The proof-of-work rule. Every back end and every check starts from these functions. */
#ifndef KERNELS_GRIND_KECCAK_H
#define KERNELS_GRIND_KECCAK_H

#include <stdbool.h>
#include <stdint.h>

/* The inner hash of a seed and factor, as the first four lanes of each candidate's state. */
struct keccak_target {
    uint64_t lanes[4];
};

struct keccak_target keccak_target_from_seed(const uint8_t *seed, unsigned factor);

/* The bits of the result's lane 0 that must be zero. */
uint64_t keccak_zero_mask(unsigned factor);

bool keccak_nonce_is_valid(const struct keccak_target *target, uint64_t zero_mask, uint64_t nonce);

#endif
