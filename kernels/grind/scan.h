/* The CPU kernels: one thread, one run of consecutive nonces. */
#ifndef KERNELS_GRIND_SCAN_H
#define KERNELS_GRIND_SCAN_H

#include "kernels/grind/grind.h"
#include "kernels/grind/keccak.h"

enum { SCAN_ALIGNMENT = 64 };

/*
 * Returns the offset from `first` of the smallest valid nonce, or `count` if there is none.
 * Both are multiples of SCAN_ALIGNMENT.
 */
typedef uint32_t scan_function(const struct keccak_target *target, uint64_t zero_mask,
                               uint64_t first, uint32_t count);

scan_function scan_portable, scan_avx2, scan_avx512;

struct scan_kernel {
    grind_backend backend;
    const char *name;
    bool (*is_supported)(void);
    scan_function *scan;
};

/* The kernel that `backend` names, or the widest if it names none. NULL if the CPU lacks it. */
const struct scan_kernel *scan_kernel_for(grind_backend backend);

#endif
