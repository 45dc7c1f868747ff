/* Stands in for baseline.cu in a build without the CUDA toolkit. */
#include "tests/bench/baseline.h"

#include <stdlib.h>

const char *baseline_open(void)
{
    return NULL;
}

uint64_t baseline_search(const uint8_t *seed, unsigned factor, uint64_t limit)
{
    (void)seed;
    (void)factor;
    (void)limit;
    abort();
}
