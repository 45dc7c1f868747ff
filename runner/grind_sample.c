#include "runner/grind_sample.h"

#include "core/memory.h"
#include "core/random.h"
#include "runner/reasons.h"
#include "sys/clock.h"
#include "sys/interrupt.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct seed_hex {
    char text[2 * GRIND_KECCAK_SEED_BYTES + 1];
};

static const uint8_t *seed_at(const struct grind_sample *sample, size_t index)
{
    return sample->seeds + index * GRIND_KECCAK_SEED_BYTES;
}

static struct seed_hex seed_hex(const struct grind_sample *sample, size_t index)
{
    struct seed_hex hex;
    for (size_t i = 0; i < GRIND_KECCAK_SEED_BYTES; i++) {
        snprintf(hex.text + 2 * i, sizeof "ff", "%02x", seed_at(sample, index)[i]);
    }
    return hex;
}

void grind_sample_init(struct grind_sample *sample, unsigned factor, size_t count, size_t batch)
{
    *sample = (struct grind_sample){factor, count, batch, allocate(count, GRIND_KECCAK_SEED_BYTES),
                                    allocate(count, sizeof *sample->nonces)};
}

void grind_sample_free(struct grind_sample *sample)
{
    free(sample->seeds);
    free(sample->nonces);
}

void grind_sample_draw(struct grind_sample *sample, uint32_t seed)
{
    random_fill(sample->seeds, sample->count * GRIND_KECCAK_SEED_BYTES, seed);
    memset(sample->nonces, 0xff, sample->count * sizeof *sample->nonces);
}

static int should_stop(void *deadline)
{
    return interrupt_requested() || clock_ns() > *(const int64_t *)deadline;
}

static int check_no_fallback(const grind_context *context, struct error *error)
{
    grind_info info = {.size = sizeof info};
    grind_get_info(context, &info);
    if (info.fallbacks > 0 || (info.device >= 0 && info.cpu_dispatches > 0)) {
        return fail_because(error, REASON_FALLBACK, "the search fell back to the CPU");
    }
    return 0;
}

int grind_sample_search(int64_t *nanoseconds, struct grind_sample *sample, grind_context *context,
                        double timeout, struct error *error)
{
    int64_t started = clock_ns();
    int64_t deadline = started + (int64_t)(timeout * 1e9);
    const grind_search_options options = {sizeof options, 0, should_stop, &deadline};
    grind_status status = GRIND_OK;
    for (size_t done = 0; done < sample->count && status == GRIND_OK; done += sample->batch) {
        size_t left = sample->count - done;
        status = grind_keccak_search_batch(context, seed_at(sample, done),
                                           left < sample->batch ? left : sample->batch,
                                           sample->factor, &options, sample->nonces + done);
    }
    *nanoseconds = clock_ns() - started;

    if (status == GRIND_ERROR_CANCELLED) {
        return fail_because(error, REASON_TIMEOUT,
                            "no answer within %g s; lower the factor or raise the timeout",
                            timeout);
    }
    if (status != GRIND_OK) {
        const char *code = status == GRIND_ERROR_WRONG_NONCE ? REASON_WRONG_RESULT : REASON_FAILED;
        return fail_because(error, code, "%s", grind_last_error());
    }
    return check_no_fallback(context, error);
}

double grind_sample_hashes(const struct grind_sample *sample)
{
    double hashes = 0;
    for (size_t i = 0; i < sample->count; i++) {
        hashes += (double)sample->nonces[i] + 1;
    }
    return hashes;
}

int grind_sample_check(const struct grind_sample *sample, struct error *error)
{
    for (size_t i = 0; i < sample->count; i++) {
        if (grind_keccak_verify(seed_at(sample, i), sample->factor, sample->nonces[i])) {
            return fail_because(error, REASON_WRONG_RESULT, "%s for seed %s", grind_last_error(),
                                seed_hex(sample, i).text);
        }
    }
    return 0;
}

int grind_sample_compare(const struct grind_sample *a, const struct grind_sample *b,
                         struct error *error)
{
    for (size_t i = 0; i < a->count; i++) {
        if (a->nonces[i] != b->nonces[i]) {
            return fail_because(error, REASON_WRONG_RESULT,
                                "A found nonce %" PRIu64 " and B %" PRIu64
                                " for seed %s; the larger is not the smallest",
                                a->nonces[i], b->nonces[i], seed_hex(a, i).text);
        }
    }
    return 0;
}
