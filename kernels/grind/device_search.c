/* Walks a device through windows of nonces, and believes nothing it says without a check. */
#include "kernels/cuda/devices.h"
#include "kernels/grind/search.h"
#include "kernels/grind/status.h"

#include <inttypes.h>

/*
 * A working device passes 2^7 times the expected number of nonces without a hit with probability
 * e^-128. One that does is broken, and would otherwise search for ever.
 */
enum { LOG2_PATIENCE = 7 };

/* The seeds that are still unsolved, packed for the device. */
struct pending {
    struct keccak_target targets[DEVICE_MAX_SEEDS];
    size_t index[DEVICE_MAX_SEEDS];
    unsigned count;
};

grind_status device_searcher_open(struct device_searcher *searcher, unsigned ordinal)
{
    const char *why_none = NULL;
    unsigned count = cuda_device_count(&why_none);
    if (count == 0) {
        return grind_fail(GRIND_ERROR_UNAVAILABLE, "no CUDA device: %s", why_none);
    }
    if (ordinal >= count) {
        return grind_fail(GRIND_ERROR_UNAVAILABLE, "no CUDA device %u: the ordinals are 0 to %u",
                          ordinal, count - 1);
    }
    grind_status status = grind_cuda_open(&searcher->device, ordinal);
    if (status == GRIND_OK) {
        searcher->ordinal = ordinal;
        pthread_mutex_init(&searcher->lock, NULL);
        pthread_cond_init(&searcher->turn_over, NULL);
    }
    return status;
}

void device_searcher_close(struct device_searcher *searcher)
{
    if (searcher->device) {
        searcher->device->close(searcher->device);
        searcher->device = NULL;
        pthread_cond_destroy(&searcher->turn_over);
        pthread_mutex_destroy(&searcher->lock);
    }
}

static grind_status search_in_turn(struct device_searcher *searcher,
                                   const struct device_window *window, uint32_t *offsets)
{
    pthread_mutex_lock(&searcher->lock);
    for (uint64_t turn = searcher->next_turn++; searcher->current_turn != turn;) {
        pthread_cond_wait(&searcher->turn_over, &searcher->lock);
    }
    pthread_mutex_unlock(&searcher->lock);

    grind_status status = searcher->device->search(searcher->device, window, offsets);

    pthread_mutex_lock(&searcher->lock);
    searcher->current_turn++;
    pthread_cond_broadcast(&searcher->turn_over);
    pthread_mutex_unlock(&searcher->lock);
    return status;
}

/* Moves the solved seeds out of `pending`. */
static grind_status collect(struct pending *pending, const struct search *search,
                            const struct device_window *window, const uint32_t *offsets)
{
    uint64_t zero_mask = keccak_zero_mask(search->factor);
    pending->count = 0;
    for (unsigned i = 0; i < window->count; i++) {
        uint64_t nonce = window->start + offsets[i];
        if (offsets[i] == DEVICE_NO_NONCE) {
            pending->targets[pending->count] = pending->targets[i];
            pending->index[pending->count++] = pending->index[i];
        } else if (offsets[i] < window->length &&
                   keccak_nonce_is_valid(&pending->targets[i], zero_mask, nonce)) {
            search->nonces[pending->index[i]] = nonce;
        } else {
            return grind_fail(GRIND_ERROR_WRONG_NONCE,
                              "the device returned the wrong nonce %" PRIu64 " at factor %u", nonce,
                              search->factor);
        }
    }
    return GRIND_OK;
}

static grind_status solve(struct device_searcher *searcher, const struct search *search,
                          struct pending *pending)
{
    struct device_window window = {pending->targets, 0, search->factor, search->start, 0};
    while (!search_is_cancelled(search)) {
        window.count = pending->count;
        window.length = searcher->device->window_hashes / window.count & -(uint32_t)SCAN_ALIGNMENT;
        if (window.length - 1 > UINT64_MAX - window.start) {
            window.length = (uint32_t)(0 - window.start);
        }
        uint32_t offsets[DEVICE_MAX_SEEDS];
        grind_status status = search_in_turn(searcher, &window, offsets);
        if (status == GRIND_OK) {
            status = collect(pending, search, &window, offsets);
        }
        if (status != GRIND_OK || pending->count == 0) {
            return status;
        }
        window.start += window.length;
        if (window.start == 0) {
            return GRIND_ERROR_EXHAUSTED;
        }
        uint64_t tried = window.start - search->start;
        if (tried >> LOG2_PATIENCE >> (search->factor - 1) > 1) {
            return grind_fail(GRIND_ERROR_DEVICE,
                              "the device found no factor-%u nonce in %" PRIu64 " tries",
                              search->factor, tried);
        }
    }
    return GRIND_ERROR_CANCELLED;
}

grind_status device_search(struct device_searcher *searcher, const struct search *search)
{
    grind_status status = GRIND_OK;
    for (size_t next = 0; next < search->count && status == GRIND_OK;) {
        struct pending pending;
        pending.count = 0;
        for (; next < search->count && pending.count < DEVICE_MAX_SEEDS; next++) {
            pending.targets[pending.count] = search->targets[next];
            pending.index[pending.count++] = next;
        }
        status = solve(searcher, search, &pending);
    }
    return status;
}
