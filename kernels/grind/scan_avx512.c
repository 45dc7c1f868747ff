/* Eight nonces at a time. The state stays in registers, and a round is 90 instructions. */
#include <immintrin.h>
#include <stdint.h>

typedef __m512i lane;
enum { LANE_WIDTH = 8 };

static inline lane lane_xor3(lane a, lane b, lane c)
{
    return _mm512_ternarylogic_epi64(a, b, c, 0x96);
}

static inline lane lane_chi(lane a, lane b, lane c)
{
    return _mm512_ternarylogic_epi64(a, b, c, 0xd2);
}

#define LANE_ROTATE(value, bits) ((bits) == 0 ? (value) : _mm512_rol_epi64(value, bits))

static inline lane lane_broadcast(uint64_t value)
{
    return _mm512_set1_epi64((long long)value);
}

/* The nonce is big-endian, so its lowest bits are in the lane's top byte. */
static inline lane lane_of_nonces(uint64_t first)
{
    lane steps = _mm512_slli_epi64(_mm512_set_epi64(7, 6, 5, 4, 3, 2, 1, 0), 56);
    return lane_broadcast(__builtin_bswap64(first)) | steps;
}

static inline unsigned lane_hits(lane result, uint64_t zero_mask)
{
    return _mm512_testn_epi64_mask(result, lane_broadcast(zero_mask));
}

#include "kernels/grind/scan_lanes.h"

uint32_t scan_avx512(const struct keccak_target *target, uint64_t zero_mask, uint64_t first,
                     uint32_t count)
{
    return scan_lanes(target, zero_mask, first, count);
}
