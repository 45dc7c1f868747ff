/*
 * Threads draw each seed's nonces in order, a chunk at a time. A hit closes the draw: every smaller
 * nonce is then already in some thread's hands, so the least of their hits is the smallest.
 */
#include "kernels/grind/search.h"

#include <stdalign.h>
#include <stdatomic.h>

#define DRAW_CLOSED (1ULL << 63)

enum {
    MAX_CHUNK = 4096,
    CHUNKS_PER_THREAD = 64, /* of an expected search; the last ones are partly wasted */
    LOG2_HASHES_WORTH_A_POOL = 10
};

struct progress {
    alignas(64) _Atomic uint64_t next_chunk;
    _Atomic uint64_t best;
};

struct job {
    const struct search *search;
    scan_function *scan;
    uint32_t chunk_length;
    atomic_bool cancelled;
    alignas(64) atomic_size_t next_seed;
    struct progress progress[SEARCH_MAX_SEEDS];
};

static void record_hit(struct progress *progress, uint64_t nonce)
{
    progress->next_chunk |= DRAW_CLOSED;
    uint64_t best = progress->best;
    while (nonce < best && !atomic_compare_exchange_weak(&progress->best, &best, nonce)) {
    }
}

static void search_seed(struct job *job, size_t seed, bool on_caller)
{
    const struct search *search = job->search;
    struct progress *progress = &job->progress[seed];
    const uint64_t zero_mask = keccak_zero_mask(search->factor);
    const uint64_t last_chunk = (UINT64_MAX - search->start) / job->chunk_length;
    while (!job->cancelled && progress->next_chunk <= last_chunk) {
        if (on_caller && search_is_cancelled(search)) {
            job->cancelled = true;
            return;
        }
        uint64_t chunk = progress->next_chunk++;
        if (chunk > last_chunk) {
            return;
        }
        uint64_t first = search->start + chunk * job->chunk_length;
        uint32_t length = chunk == last_chunk ? (uint32_t)(0 - first) : job->chunk_length;
        uint32_t offset = job->scan(&search->targets[seed], zero_mask, first, length);
        if (offset < length) {
            record_hit(progress, first + offset);
        }
    }
}

/* A thread first takes seeds of its own, which wastes nothing, and then helps with the others. */
static void work_on(void *data, bool on_caller)
{
    struct job *job = data;
    size_t count = job->search->count;
    for (size_t seed; (seed = job->next_seed++) < count;) {
        search_seed(job, seed, on_caller);
    }
    for (size_t seed = 0; seed < count; seed++) {
        search_seed(job, seed, on_caller);
    }
}

static uint32_t chunk_length(const struct search *search, unsigned threads)
{
    uint64_t expected = 1ULL << (search->factor < 40 ? search->factor : 40);
    uint32_t length = SCAN_ALIGNMENT;
    while (length < MAX_CHUNK && (uint64_t)length * threads * CHUNKS_PER_THREAD < expected) {
        length *= 2;
    }
    return length;
}

grind_status cpu_search(const struct cpu_searcher *cpu, const struct search *search)
{
    struct job job; /* not zeroed: most of it is unused in a small search */
    job.search = search;
    job.scan = cpu->kernel->scan;
    job.chunk_length = chunk_length(search, cpu->threads);
    atomic_init(&job.cancelled, false);
    atomic_init(&job.next_seed, 0);
    for (size_t i = 0; i < search->count; i++) {
        atomic_init(&job.progress[i].next_chunk, 0);
        atomic_init(&job.progress[i].best, UINT64_MAX);
    }

    if (cpu->pool && work_reaches(search->count, search->factor, LOG2_HASHES_WORTH_A_POOL)) {
        pool_run(cpu->pool, work_on, &job);
    } else {
        work_on(&job, true);
    }

    if (job.cancelled) {
        return GRIND_ERROR_CANCELLED;
    }
    for (size_t i = 0; i < search->count; i++) {
        if (!(job.progress[i].next_chunk & DRAW_CLOSED)) {
            return GRIND_ERROR_EXHAUSTED;
        }
        search->nonces[i] = job.progress[i].best;
    }
    return GRIND_OK;
}
