/*
 * Sixteen nonces at a time, bit-sliced by bytes.
 *
 * AVX2 has no rotation, and building one from shifts takes three instructions. So a lane is four
 * vectors: byte j of word w holds bit 4j + w of eight nonces' lanes, and the vectors' upper halves
 * hold eight more. A rotation then renames the words and turns each by whole bytes, which is one
 * instruction.
 */
#include "kernels/grind/keccak_constants.h"
#include "kernels/grind/scan.h"

#include <immintrin.h>

#define INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("GCC unroll 5")

enum { WORDS = 4, NONCES = 16 };

struct lane {
    __m256i word[WORDS];
};

/* A round's input: the lanes, and what theta adds to each column. */
struct state {
    struct lane lanes[KECCAK_LANES];
    struct lane theta[5];
};

/* The same value for all sixteen nonces. */
INLINE struct lane slice(uint64_t value)
{
    __m128i bytes = _mm_cvtsi64_si128((long long)value);
    __m256i doubled = _mm256_broadcastsi128_si256(_mm_unpacklo_epi8(bytes, bytes));
    struct lane result;
    UNROLL
    for (int w = 0; w < WORDS; w++) {
        __m256i bit = _mm256_set1_epi16((short)(0x1001 << w));
        result.word[w] = _mm256_cmpeq_epi8(doubled & bit, bit);
    }
    return result;
}

/* The nonces from `first` differ in the lane's bits 56 to 59, which is byte 14 of each word. */
INLINE struct lane slice_nonces(uint64_t first)
{
    static const long long low_half[WORDS] = {0xaa, 0xcc, 0xf0, 0x00};
    static const long long high_half[WORDS] = {0xaa, 0xcc, 0xf0, 0xff};
    struct lane result = slice(__builtin_bswap64(first));
    UNROLL
    for (int w = 0; w < WORDS; w++) {
        result.word[w] |= _mm256_set_epi64x(high_half[w] << 48, 0, low_half[w] << 48, 0);
    }
    return result;
}

/* Word w of a lane rotated left is made from this word of the lane, by TURN. */
#define SOURCE_WORD(w, rotation) (((w) + 64 - (rotation)) % WORDS)
#define TURN_BYTES(w, rotation) (((w) + 64 - (rotation)) / WORDS % 16)
#define TURN(word, w, rotation)                                                                    \
    (TURN_BYTES(w, rotation) ? _mm256_alignr_epi8(word, word, TURN_BYTES(w, rotation)) : (word))

INLINE void set_theta(struct state *state, const struct lane *parity)
{
    UNROLL
    for (int x = 0; x < 5; x++) {
        const __m256i *left = parity[(x + 4) % 5].word;
        const __m256i *right = parity[(x + 1) % 5].word;
        state->theta[x].word[0] = left[0] ^ TURN(right[WORDS - 1], 0, 1);
        UNROLL
        for (int w = 1; w < WORDS; w++) {
            state->theta[x].word[w] = left[w] ^ right[w - 1];
        }
    }
}

INLINE __m256i after_theta(const struct state *in, int source, int w)
{
    return in->lanes[source].word[w] ^ in->theta[source % 5].word[w];
}

#define THETA_RHO(source, rotation)                                                                \
    TURN(after_theta(in, source, SOURCE_WORD(W, rotation)), W, rotation)

#define LOAD_ROW(y, s0, r0, s1, r1, s2, r2, s3, r3, s4, r4)                                        \
    const __m256i row[5] = {THETA_RHO(s0, r0), THETA_RHO(s1, r1), THETA_RHO(s2, r2),               \
                            THETA_RHO(s3, r3), THETA_RHO(s4, r4)};

INLINE __m256i chi(const __m256i *row, int x)
{
    return row[x] ^ _mm256_andnot_si256(row[(x + 1) % 5], row[(x + 2) % 5]);
}

INLINE void store_row(struct state *out, __m256i *sums, const __m256i *row, __m256i iota, int y,
                      int w)
{
    UNROLL
    for (int x = 0; x < 5; x++) {
        __m256i word = x == 0 && y == 0 ? _mm256_xor_si256(chi(row, x), iota) : chi(row, x);
        out->lanes[5 * y + x].word[w] = word;
        sums[x] = y == 0 ? word : _mm256_xor_si256(sums[x], word);
        /* Left alone, the compiler keeps loads and sums for later and runs out of registers. */
        __asm__ volatile("" : "+x"(sums[x]) : : "memory");
    }
}

#define ROUND_ROW(y, ...)                                                                          \
    {                                                                                              \
        LOAD_ROW(y, __VA_ARGS__)                                                                   \
        store_row(out, sums, row, iota->word[W], y, W);                                            \
    }

#define ROUND_WORD(w)                                                                              \
    {                                                                                              \
        enum { W = (w) };                                                                          \
        __m256i sums[5];                                                                           \
        KECCAK_ROWS(ROUND_ROW)                                                                     \
        UNROLL                                                                                     \
        for (int x = 0; x < 5; x++) {                                                              \
            parity[x].word[W] = sums[x];                                                           \
        }                                                                                          \
    }

INLINE void keccak_round(struct state *out, const struct state *in, const struct lane *iota)
{
    struct lane parity[5];
    ROUND_WORD(0)
    ROUND_WORD(1)
    ROUND_WORD(2)
    ROUND_WORD(3)
    set_theta(out, parity);
}

#define LAST_ROUND_WORD(w)                                                                         \
    {                                                                                              \
        enum { W = (w) };                                                                          \
        KECCAK_FIRST_ROW(LOAD_ROW)                                                                 \
        misses |= (chi(row, 0) ^ iota->word[W]) & zero_mask->word[W];                              \
    }

/* Computes lane 0 alone, and returns a bit for each valid nonce. */
INLINE unsigned last_round_hits(const struct state *in, const struct lane *iota,
                                const struct lane *zero_mask)
{
    __m256i misses = _mm256_setzero_si256();
    LAST_ROUND_WORD(0)
    LAST_ROUND_WORD(1)
    LAST_ROUND_WORD(2)
    LAST_ROUND_WORD(3)
    misses |= _mm256_srli_si256(misses, 8);
    misses |= _mm256_srli_si256(misses, 4);
    misses |= _mm256_srli_si256(misses, 2);
    misses |= _mm256_srli_si256(misses, 1);
    unsigned low = (unsigned)_mm256_extract_epi8(misses, 0);
    unsigned high = (unsigned)_mm256_extract_epi8(misses, 16);
    return (low | high << 8) ^ 0xffff;
}

uint32_t scan_avx2(const struct keccak_target *target, uint64_t zero_mask, uint64_t first,
                   uint32_t count)
{
    static const uint64_t round_constants[] = KECCAK_ROUND_CONSTANTS;
    struct lane iota[KECCAK_ROUNDS];
    for (int round = 0; round < KECCAK_ROUNDS; round++) {
        iota[round] = slice(round_constants[round]);
    }
    const struct lane mask = slice(zero_mask);
    const uint64_t *inner = target->lanes;
    struct state start = {
        .lanes = {slice(inner[0]), slice(inner[1]), slice(inner[2]),
                  slice(inner[3]), [KECCAK_PAD_START_LANE] = slice(KECCAK_PAD_START),
                  [KECCAK_PAD_END_LANE] = slice(KECCAK_PAD_END)}};
    struct lane parity[5] = {slice(inner[0] ^ KECCAK_PAD_START), slice(inner[1] ^ KECCAK_PAD_END),
                             slice(inner[2]), slice(inner[3])};
    struct state buffers[2];

    for (uint32_t offset = 0; offset < count; offset += NONCES) {
        parity[KECCAK_NONCE_LANE] = start.lanes[KECCAK_NONCE_LANE] = slice_nonces(first + offset);
        set_theta(&start, parity);
        const struct state *in = &start;
        for (int round = 0; round < KECCAK_ROUNDS - 1; round++) {
            struct state *out = &buffers[round % 2];
            keccak_round(out, in, &iota[round]);
            in = out;
        }
        unsigned hits = last_round_hits(in, &iota[KECCAK_ROUNDS - 1], &mask);
        if (hits) {
            return offset + (uint32_t)__builtin_ctz(hits);
        }
    }
    return count;
}
