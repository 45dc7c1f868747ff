/* SplitMix64. Stored plans are replayed through it, so its output must never change. */
#ifndef CORE_RANDOM_H
#define CORE_RANDOM_H

#include <stddef.h>
#include <stdint.h>

#define RANDOM_STEP 0x9e3779b97f4a7c15

static inline uint64_t random_next(uint64_t *state)
{
    uint64_t value = *state += RANDOM_STEP;
    value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9;
    value = (value ^ value >> 27) * 0x94d049bb133111eb;
    return value ^ value >> 31;
}

/* What random_next() returns after `index` earlier calls. */
static inline uint64_t random_at(uint64_t seed, uint64_t index)
{
    uint64_t state = seed + index * RANDOM_STEP;
    return random_next(&state);
}

/* The outputs' bytes, little-endian. */
static inline void random_fill(uint8_t *bytes, size_t count, uint64_t seed)
{
    for (size_t i = 0; i < count; i++) {
        bytes[i] = (uint8_t)(random_at(seed, i / 8) >> 8 * (i % 8));
    }
}

#endif
