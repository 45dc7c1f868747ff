#include "kernels/grind/keccak.h"

#include "kernels/grind/grind.h"
#include "kernels/grind/keccak_scalar.h"

#include <endian.h>
#include <string.h>

static void permute(uint64_t *state)
{
    static const uint64_t round_constants[] = KECCAK_ROUND_CONSTANTS;
    for (int round = 0; round < KECCAK_ROUNDS; round++) {
        keccak_round_without_iota(state);
        state[0] ^= round_constants[round];
    }
}

struct keccak_target keccak_target_from_seed(const uint8_t *seed, unsigned factor)
{
    uint8_t message[48] = {0x01, 0x23, 0x45, 0x67, 0x89, 0xab, 0xcd, 0xed};
    memcpy(message + 8, seed, GRIND_KECCAK_SEED_BYTES);
    message[40] = (uint8_t)factor;
    message[41] = KECCAK_PAD_START;

    uint64_t state[KECCAK_LANES] = {[KECCAK_PAD_END_LANE] = KECCAK_PAD_END};
    memcpy(state, message, sizeof message);
    for (size_t i = 0; i < sizeof message / sizeof *state; i++) {
        state[i] = le64toh(state[i]);
    }
    permute(state);
    return (struct keccak_target){{state[0], state[1], state[2], state[3]}};
}

uint64_t keccak_zero_mask(unsigned factor)
{
    return __builtin_bswap64(UINT64_MAX << (64 - factor));
}

bool keccak_nonce_is_valid(const struct keccak_target *target, uint64_t zero_mask, uint64_t nonce)
{
    uint64_t state[KECCAK_LANES] = {[KECCAK_NONCE_LANE] = __builtin_bswap64(nonce),
                                    [KECCAK_PAD_START_LANE] = KECCAK_PAD_START,
                                    [KECCAK_PAD_END_LANE] = KECCAK_PAD_END};
    memcpy(state, target->lanes, sizeof target->lanes);
    permute(state);
    return (state[0] & zero_mask) == 0;
}
