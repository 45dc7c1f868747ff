/* What a GPU back end must do: search one bounded window of nonces for several seeds. */
#ifndef KERNELS_GRIND_DEVICE_H
#define KERNELS_GRIND_DEVICE_H

#ifdef __cplusplus
extern "C" {
#endif

#include "kernels/grind/grind.h"
#include "kernels/grind/keccak.h"

enum { DEVICE_MAX_SEEDS = 64 };
#define DEVICE_NO_NONCE UINT32_MAX

struct device_window {
    const struct keccak_target *targets;
    unsigned count;
    unsigned factor;
    uint64_t start;  /* a multiple of 64 */
    uint32_t length; /* likewise */
};

struct grind_device {
    /* Sets each seed's smallest valid offset from `start`, or DEVICE_NO_NONCE. One call at a time.
     */
    grind_status (*search)(struct grind_device *device, const struct device_window *window,
                           uint32_t *offsets);
    void (*close)(struct grind_device *device);
    /* count x length stays within this, so a launch is short: cancellable, and safe on a display.
     */
    uint32_t window_hashes;
};

grind_status grind_cuda_open(struct grind_device **device, unsigned ordinal);

#ifdef __cplusplus
}
#endif

#endif
