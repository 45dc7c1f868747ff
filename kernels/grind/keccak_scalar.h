/* Keccak rounds on plain 64-bit integers. */
#ifndef KERNELS_GRIND_KECCAK_SCALAR_H
#define KERNELS_GRIND_KECCAK_SCALAR_H

#include <stdint.h>

typedef uint64_t lane;

/* Grouped so that theta's last two operands are combined once a column. */
static inline lane lane_xor3(lane a, lane b, lane c)
{
    return a ^ (b ^ c);
}

static inline lane lane_chi(lane a, lane b, lane c)
{
    return a ^ (~b & c);
}

static inline lane lane_rotate(lane value, unsigned bits)
{
    return value << bits | value >> (-bits & 63);
}

#define LANE_ROTATE lane_rotate

#include "kernels/grind/keccak_round.h"

#endif
