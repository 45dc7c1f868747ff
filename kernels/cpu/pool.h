/*
 * Persistent worker threads that join in a caller's work.
 *
 * The caller always works too, so a job never waits for another's, and finishes even if no worker
 * is free.
 */
#ifndef KERNELS_CPU_POOL_H
#define KERNELS_CPU_POOL_H

#include <stdbool.h>

struct pool;

/* Runs on several threads at once. Once it returns on one, nothing may be left to hand out. */
typedef void pool_work(void *data, bool on_caller);

/* NULL if memory or threads ran out. */
struct pool *pool_create(unsigned workers);
void pool_destroy(struct pool *pool);

/* Returns when every thread has left `work`. Safe from many threads. */
void pool_run(struct pool *pool, pool_work *work, void *data);

/* Tells the core that this thread is spinning. */
static inline void cpu_relax(void)
{
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
}

#endif
