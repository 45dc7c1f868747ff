/* The grind_keccak_* functions: check the arguments, choose CPU or device, fall back. */
#include "kernels/grind/context.h"
#include "kernels/grind/status.h"

#include <inttypes.h>

/* One call's way through its groups of seeds. */
struct call {
    grind_context *context;
    grind_search_options options;
    unsigned factor;
    bool on_device;
};

static grind_status check_factor(unsigned factor)
{
    if (factor < 1 || factor > GRIND_KECCAK_MAX_FACTOR) {
        return grind_fail(GRIND_ERROR_ARGUMENT, "factor %u is out of range; use 1 to %d", factor,
                          GRIND_KECCAK_MAX_FACTOR);
    }
    return GRIND_OK;
}

static bool prefers_device(const grind_context *context, size_t count, unsigned factor)
{
    return context->gpu.device &&
           (!context->cpu.kernel || work_reaches(count, factor, context->options.crossover_factor));
}

static grind_status dispatch(struct call *call, const struct search *search)
{
    grind_context *context = call->context;
    if (call->on_device) {
        grind_status status = device_search(&context->gpu, search);
        bool fault = status == GRIND_ERROR_DEVICE || status == GRIND_ERROR_WRONG_NONCE;
        if (!fault || !context->cpu.kernel) {
            return status;
        }
        context_note_fallback(context);
        context->cpu_dispatches++;
        call->on_device = false;
    }
    return cpu_search(&context->cpu, search);
}

/* The kernels start on aligned nonces, so the few before one are tried here. */
static bool found_before_alignment(uint64_t *nonce, const struct keccak_target *target,
                                   const struct call *call)
{
    for (*nonce = call->options.start; *nonce % SCAN_ALIGNMENT != 0; ++*nonce) {
        if (keccak_nonce_is_valid(target, keccak_zero_mask(call->factor), *nonce)) {
            return true;
        }
    }
    return false;
}

static grind_status search_group(struct call *call, const uint8_t *seeds, size_t count,
                                 uint64_t *nonces)
{
    struct keccak_target targets[SEARCH_MAX_SEEDS];
    uint64_t found[SEARCH_MAX_SEEDS];
    uint64_t *destinations[SEARCH_MAX_SEEDS];
    uint64_t aligned = (call->options.start + SCAN_ALIGNMENT - 1) & -(uint64_t)SCAN_ALIGNMENT;
    struct search search = {targets, 0, call->factor, aligned, &call->options, found};
    for (size_t i = 0; i < count; i++) {
        struct keccak_target *target = &targets[search.count];
        *target = keccak_target_from_seed(seeds + i * GRIND_KECCAK_SEED_BYTES, call->factor);
        if (!found_before_alignment(&nonces[i], target, call)) {
            destinations[search.count++] = &nonces[i];
        }
    }
    size_t searched = search.count;
    if (searched > 0 && aligned < call->options.start) {
        return GRIND_ERROR_EXHAUSTED;
    }
    grind_status status = dispatch(call, &search);
    for (size_t i = 0; i < searched && status == GRIND_OK; i++) {
        *destinations[i] = found[i];
    }
    return status;
}

grind_status grind_keccak_search_batch(grind_context *context, const uint8_t *seeds, size_t count,
                                       unsigned factor, const grind_search_options *options,
                                       uint64_t *nonces)
{
    if (!context || (count > 0 && (!seeds || !nonces))) {
        return grind_fail(GRIND_ERROR_ARGUMENT, "the context, seed or nonce pointer is NULL");
    }
    struct call call = {.context = context, .factor = factor};
    grind_status status = check_factor(factor);
    if (status == GRIND_OK) {
        status = copy_options(&call.options, sizeof call.options, options, "grind_search_options");
    }
    if (status != GRIND_OK || count == 0) {
        return status;
    }

    call.on_device = prefers_device(context, count, factor);
    ++*(call.on_device ? &context->device_dispatches : &context->cpu_dispatches);
    for (size_t done = 0; done < count && status == GRIND_OK; done += SEARCH_MAX_SEEDS) {
        size_t group = count - done < SEARCH_MAX_SEEDS ? count - done : SEARCH_MAX_SEEDS;
        status = search_group(&call, seeds + done * GRIND_KECCAK_SEED_BYTES, group, nonces + done);
    }

    if (status == GRIND_ERROR_CANCELLED) {
        return grind_fail(status, "the search was cancelled");
    }
    if (status == GRIND_ERROR_EXHAUSTED) {
        return grind_fail(status, "no nonce from %" PRIu64 " up meets factor %u; start lower",
                          call.options.start, factor);
    }
    return status;
}

grind_status grind_keccak_search(grind_context *context, const uint8_t *seed, unsigned factor,
                                 const grind_search_options *options, uint64_t *nonce)
{
    return grind_keccak_search_batch(context, seed, 1, factor, options, nonce);
}

grind_status grind_keccak_verify(const uint8_t *seed, unsigned factor, uint64_t nonce)
{
    if (!seed) {
        return grind_fail(GRIND_ERROR_ARGUMENT, "the seed pointer is NULL");
    }
    if (check_factor(factor) != GRIND_OK) {
        return GRIND_ERROR_ARGUMENT;
    }
    struct keccak_target target = keccak_target_from_seed(seed, factor);
    if (!keccak_nonce_is_valid(&target, keccak_zero_mask(factor), nonce)) {
        return grind_fail(GRIND_ERROR_WRONG_NONCE, "nonce %" PRIu64 " does not meet factor %u",
                          nonce, factor);
    }
    return GRIND_OK;
}
