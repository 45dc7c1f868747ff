#include "tests/support/faults.h"

#include "kernels/cuda/devices.h"
#include "kernels/grind/context.h"
#include "kernels/grind/status.h"
#include "tests/support/test.h"

/* The linker gives the original one name, and sends its callers to the other. */
#define WRAP(name)                                                                                 \
    __typeof__(name) real_##name __asm__("__real_" #name);                                         \
    __typeof__(name) wrapped_##name __asm__("__wrap_" #name)

WRAP(cuda_device_count);
WRAP(grind_cuda_open);
WRAP(grind_create);
WRAP(grind_keccak_search_batch);

enum { SIMULATED_WINDOW = 4096 };

struct faults faults;

struct faulty_device {
    struct grind_device base;
    struct grind_device *real; /* NULL when simulated */
};

static uint32_t first_valid(const struct device_window *window, unsigned seed, uint32_t from)
{
    for (uint32_t offset = from; offset < window->length; offset++) {
        if (keccak_nonce_is_valid(&window->targets[seed], keccak_zero_mask(window->factor),
                                  window->start + offset)) {
            return offset;
        }
    }
    return DEVICE_NO_NONCE;
}

static uint32_t spoil(const struct device_window *window, unsigned seed, uint32_t offset)
{
    if (offset == DEVICE_NO_NONCE || faults.device == FAULT_FINDS_NOTHING) {
        return DEVICE_NO_NONCE;
    }
    if (faults.device == FAULT_NOT_SMALLEST) {
        return first_valid(window, seed, offset + 1);
    }
    if (faults.device == FAULT_NONCE_OUTSIDE_WINDOW) {
        struct device_window longer = *window;
        longer.length = UINT32_MAX;
        return first_valid(&longer, seed, window->length);
    }
    return offset ? offset - 1 : 1;
}

static grind_status search(struct grind_device *base, const struct device_window *window,
                           uint32_t *offsets)
{
    struct grind_device *real = ((struct faulty_device *)base)->real;
    grind_status status = real ? real->search(real, window, offsets) : GRIND_OK;
    for (unsigned seed = 0; !real && seed < window->count; seed++) {
        offsets[seed] = first_valid(window, seed, 0);
    }
    if (faults.device == FAULT_NONE || status != GRIND_OK) {
        return status;
    }
    if (faults.healthy_windows > 0) {
        faults.healthy_windows--;
        return status;
    }
    if (faults.device == FAULT_ERROR) {
        return grind_fail(GRIND_ERROR_DEVICE, "cuda:0 failed: injected error");
    }
    for (unsigned seed = 0; seed < window->count; seed++) {
        offsets[seed] = spoil(window, seed, offsets[seed]);
    }
    return GRIND_OK;
}

static void close_device(struct grind_device *base)
{
    struct grind_device *real = ((struct faulty_device *)base)->real;
    if (real) {
        real->close(real);
    }
    free(base);
}

unsigned wrapped_cuda_device_count(const char **why_none)
{
    return faults.simulate_device ? 1 : real_cuda_device_count(why_none);
}

grind_status wrapped_grind_cuda_open(struct grind_device **device, unsigned ordinal)
{
    if (faults.device == FAULT_CANNOT_OPEN) {
        return grind_fail(GRIND_ERROR_UNAVAILABLE, "cannot use cuda:0: injected error");
    }
    struct grind_device *real = NULL;
    grind_status status = faults.simulate_device ? GRIND_OK : real_grind_cuda_open(&real, ordinal);
    if (status == GRIND_OK) {
        struct faulty_device *faulty = allocate(1, sizeof *faulty);
        *faulty = (struct faulty_device){
            {search, close_device, real ? real->window_hashes : SIMULATED_WINDOW}, real};
        *device = &faulty->base;
    }
    return status;
}

grind_status wrapped_grind_create(grind_context **context, const grind_options *options)
{
    if (faults.library_falls_back && options->backend == GRIND_BACKEND_CUDA) {
        const grind_options automatic = {.size = sizeof automatic, .crossover_factor = 1};
        return real_grind_create(context, &automatic);
    }
    return real_grind_create(context, options);
}

grind_status wrapped_grind_keccak_search_batch(grind_context *context, const uint8_t *seeds,
                                               size_t count, unsigned factor,
                                               const grind_search_options *options,
                                               uint64_t *nonces)
{
    grind_status status =
        real_grind_keccak_search_batch(context, seeds, count, factor, options, nonces);
    if (faults.library_returns_wrong_nonces && context->gpu.device) {
        nonces[0]--;
    }
    return status;
}
