#include "kernels/cpu/pool.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/queue.h>

/* Some 100 us: waking a sleeping core costs as much, and provers search back to back. */
enum { SPINS_BEFORE_SLEEP = 4000 };

struct job {
    LIST_ENTRY(job) link;
    pool_work *work;
    void *data;
    atomic_uint helpers;
    atomic_bool drained;
};

struct pool {
    pthread_mutex_t lock; /* guards `jobs` and `stopping` */
    pthread_cond_t posted;
    LIST_HEAD(job_list, job) jobs;
    bool stopping;
    atomic_uint postings;
    unsigned worker_count;
    pthread_t workers[];
};

/* All workers arrive together and hold the lock briefly, so sleeping on it would cost more. */
static void lock_pool(struct pool *pool)
{
    for (int spin = 0; spin < SPINS_BEFORE_SLEEP; spin++) {
        if (pthread_mutex_trylock(&pool->lock) == 0) {
            return;
        }
        cpu_relax();
    }
    pthread_mutex_lock(&pool->lock);
}

static struct job *least_helped_job(struct pool *pool)
{
    struct job *best = NULL;
    for (struct job *job = LIST_FIRST(&pool->jobs); job; job = LIST_NEXT(job, link)) {
        if (!job->drained && (!best || job->helpers < best->helpers)) {
            best = job;
        }
    }
    return best;
}

/* Called and returns with the lock held. */
static void wait_for_posting(struct pool *pool)
{
    unsigned seen = pool->postings;
    pthread_mutex_unlock(&pool->lock);
    for (int spin = 0; spin < SPINS_BEFORE_SLEEP && pool->postings == seen; spin++) {
        cpu_relax();
    }
    lock_pool(pool);
    while (pool->postings == seen) {
        pthread_cond_wait(&pool->posted, &pool->lock);
    }
}

static void *run_worker(void *argument)
{
    struct pool *pool = argument;
    lock_pool(pool);
    while (!pool->stopping) {
        struct job *job = least_helped_job(pool);
        if (!job) {
            wait_for_posting(pool);
            continue;
        }
        job->helpers++;
        pthread_mutex_unlock(&pool->lock);
        job->work(job->data, false);
        job->drained = true;
        job->helpers--; /* the job may be gone after this */
        lock_pool(pool);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

static void announce_and_unlock(struct pool *pool)
{
    pool->postings++;
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_broadcast(&pool->posted);
}

void pool_run(struct pool *pool, pool_work *work, void *data)
{
    struct job job = {.work = work, .data = data};
    lock_pool(pool);
    LIST_INSERT_HEAD(&pool->jobs, &job, link);
    announce_and_unlock(pool);

    work(data, true);

    lock_pool(pool);
    LIST_REMOVE(&job, link);
    pthread_mutex_unlock(&pool->lock);
    while (job.helpers > 0) {
        sched_yield();
    }
}

struct pool *pool_create(unsigned workers)
{
    struct pool *pool = calloc(1, sizeof *pool + workers * sizeof *pool->workers);
    if (!pool) {
        return NULL;
    }
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->posted, NULL);

    /* Workers inherit this mask, so the program's signals never land on them. */
    sigset_t all;
    sigset_t previous;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    while (pool->worker_count < workers &&
           pthread_create(&pool->workers[pool->worker_count], NULL, run_worker, pool) == 0) {
        pool->worker_count++;
    }
    pthread_sigmask(SIG_SETMASK, &previous, NULL);

    if (pool->worker_count < workers) {
        pool_destroy(pool);
        return NULL;
    }
    return pool;
}

void pool_destroy(struct pool *pool)
{
    if (!pool) {
        return;
    }
    lock_pool(pool);
    pool->stopping = true;
    announce_and_unlock(pool);
    for (unsigned i = 0; i < pool->worker_count; i++) {
        pthread_join(pool->workers[i], NULL);
    }
    pthread_cond_destroy(&pool->posted);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}
