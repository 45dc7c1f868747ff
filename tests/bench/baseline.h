/* A straightforward CUDA grinder, the yardstick for libgrind's. */
#ifndef TESTS_BENCH_BASELINE_H
#define TESTS_BENCH_BASELINE_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Returns the device's name, or NULL. */
const char *baseline_open(void);

/* The smallest nonce below `limit`, or UINT64_MAX. Exits on a device error. */
uint64_t baseline_search(const uint8_t *seed, unsigned factor, uint64_t limit);

#ifdef __cplusplus
}
#endif

#endif
