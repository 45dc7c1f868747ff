#include "kernels/grind/keccak_scalar.h"

enum { LANE_WIDTH = 1 };

static inline lane lane_broadcast(uint64_t value)
{
    return value;
}

static inline lane lane_of_nonces(uint64_t first)
{
    return __builtin_bswap64(first);
}

static inline unsigned lane_hits(lane result, uint64_t zero_mask)
{
    return (result & zero_mask) == 0;
}

#include "kernels/grind/scan_lanes.h"

uint32_t scan_portable(const struct keccak_target *target, uint64_t zero_mask, uint64_t first,
                       uint32_t count)
{
    return scan_lanes(target, zero_mask, first, count);
}
