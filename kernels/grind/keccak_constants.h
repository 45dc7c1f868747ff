/* Keccak-f[1600]'s constants, as macros so that C and CUDA can each place them. */
#ifndef KERNELS_GRIND_KECCAK_CONSTANTS_H
#define KERNELS_GRIND_KECCAK_CONSTANTS_H

enum { KECCAK_LANES = 25, KECCAK_ROUNDS = 24 };

/* clang-format off */
#define KECCAK_ROUND_CONSTANTS {                                                    \
    0x0000000000000001, 0x0000000000008082, 0x800000000000808a, 0x8000000080008000, \
    0x000000000000808b, 0x0000000080000001, 0x8000000080008081, 0x8000000000008009, \
    0x000000000000008a, 0x0000000000000088, 0x0000000080008009, 0x000000008000000a, \
    0x000000008000808b, 0x800000000000008b, 0x8000000000008089, 0x8000000000008003, \
    0x8000000000008002, 0x8000000000000080, 0x000000000000800a, 0x800000008000000a, \
    0x8000000080008081, 0x8000000000008080, 0x0000000080000001, 0x8000000080008008 }

/* Rho and pi by output row: ROW(y, then each column's source lane and left rotation). */
#define KECCAK_FIRST_ROW(ROW)                           \
    ROW(0,  0,  0,   6, 44,  12, 43,  18, 21,  24, 14)
#define KECCAK_ROWS(ROW)                                \
    KECCAK_FIRST_ROW(ROW)                               \
    ROW(1,  3, 28,   9, 20,  10,  3,  16, 45,  22, 61)  \
    ROW(2,  1,  1,   7,  6,  13, 25,  19,  8,  20, 18)  \
    ROW(3,  4, 27,   5, 36,  11, 10,  17, 15,  23, 56)  \
    ROW(4,  2, 62,   8, 55,  14, 39,  15, 41,  21,  2)
/* clang-format on */

/* Where a 40-byte message (inner hash, nonce) and its padding lie in the state. */
enum { KECCAK_NONCE_LANE = 4, KECCAK_PAD_START_LANE = 5, KECCAK_PAD_END_LANE = 16 };
#define KECCAK_PAD_START 1ULL
#define KECCAK_PAD_END (1ULL << 63)

#endif
