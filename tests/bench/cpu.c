#include "sys/clock.h"
#include "tests/bench/bench.h"

#include <dlfcn.h>
#include <math.h>
#include <pthread.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

enum { LOG2_THREAD_HASHES = 21, MAX_THREADS = 16, GRINDS_PER_THREAD = 10 };

static const struct kernel {
    const char *name;
    grind_backend backend;
    const char *xkcp_symbol;
    unsigned xkcp_width;
} kernels[] = {
    {"portable", GRIND_BACKEND_PORTABLE, NULL, 0},
    {"AVX2", GRIND_BACKEND_AVX2, "KeccakP1600times4_PermuteAll_24rounds", 4},
    {"AVX-512", GRIND_BACKEND_AVX512, "KeccakP1600times8_PermuteAll_24rounds", 8},
};

/* The best of the given builds that has this kernel's permutation; 0 if none has. */
static double xkcp_rate(const struct kernel *kernel, char **paths, int path_count)
{
    double best = 0;
    for (int i = 0; i < path_count && kernel->xkcp_symbol; i++) {
        void *library = dlopen(paths[i], RTLD_NOW);
        if (!library) {
            give_up(dlerror());
        }
        void (*permute)(void *) = (void (*)(void *))dlsym(library, kernel->xkcp_symbol);
        alignas(64) uint64_t states[8 * 25] = {1, 2, 3, 4, 5, 6, 7, 8};
        const unsigned hashes = 1U << LOG2_THREAD_HASHES;
        int64_t started = clock_ns();
        for (unsigned done = 0; permute && done < hashes; done += kernel->xkcp_width) {
            permute(states);
        }
        best = permute ? fmax(best, hashes / seconds_since(started)) : best;
        dlclose(library);
    }
    return best;
}

static void bench_kernel(const struct kernel *kernel, char **xkcp_paths, int xkcp_count)
{
    printf("CPU, one thread, %s\n", kernel->name);
    grind_context *context = open_backend(kernel->backend, 1);
    if (!context) {
        return;
    }
    double ours[REPEATS], theirs[REPEATS];
    for (int i = 0; i < REPEATS; i++) {
        ours[i] = sustained_rate(context, LOG2_THREAD_HASHES);
        theirs[i] = xkcp_rate(kernel, xkcp_paths, xkcp_count);
    }
    grind_destroy(context);
    print_figure("sustained", median(ours) / 1e6, "MH/s", 0);
    if (median(theirs) > 0) {
        print_figure("XKCP's bare permutation", median(theirs) / 1e6, "M/s", 0);
        print_figure("against XKCP", median(ours) / median(theirs), "x", 1.0);
    } else if (kernel->xkcp_symbol) {
        printf("  not compared: name a shared library that has %s\n", kernel->xkcp_symbol);
    }
}

struct loner {
    pthread_t thread;
    pthread_barrier_t *start;
    double rate;
};

/* Every thread has the same seeds, so all are busy for the same time. */
static void *grind_alone(void *argument)
{
    struct loner *loner = argument;
    grind_context *context = open_backend(GRIND_BACKEND_CPU, 1);
    struct grinds grinds;
    pthread_barrier_wait(loner->start);
    time_grinds(&grinds, context, 2, 1); /* lets the scheduler spread the threads */
    time_grinds(&grinds, context, GRINDS_PER_THREAD, 1);
    loner->rate = grinds.nonce_sum / grinds.seconds;
    grind_destroy(context);
    return NULL;
}

static double independent_rate(unsigned threads)
{
    struct loner loners[MAX_THREADS];
    pthread_barrier_t start;
    pthread_barrier_init(&start, NULL, threads);
    for (unsigned i = 0; i < threads; i++) {
        loners[i].start = &start;
        if (pthread_create(&loners[i].thread, NULL, grind_alone, &loners[i]) != 0) {
            give_up("cannot start a thread");
        }
    }
    double total = 0;
    for (unsigned i = 0; i < threads; i++) {
        pthread_join(loners[i].thread, NULL);
        total += loners[i].rate;
    }
    pthread_barrier_destroy(&start);
    return total;
}

static void bench_pool(void)
{
    grind_context *context = open_backend(GRIND_BACKEND_CPU, 0);
    grind_info info = {.size = sizeof info};
    grind_get_info(context, &info);
    grind_destroy(context);
    unsigned threads = info.threads < MAX_THREADS ? info.threads : MAX_THREADS;
    printf("CPU, %u threads, %s, factor %d\n", threads, info.cpu_kernel, FACTOR);

    context = open_backend(GRIND_BACKEND_CPU, threads);
    double pooled[REPEATS], independent[REPEATS];
    for (int i = 0; i < REPEATS; i++) {
        struct grinds grinds;
        time_grinds(&grinds, context, (size_t)GRINDS_PER_THREAD * threads, 1);
        pooled[i] = grinds.nonce_sum / grinds.seconds;
        independent[i] = independent_rate(threads);
    }
    grind_destroy(context);
    print_figure("single grinds, nonces over time", median(pooled) / 1e6, "M/s", 0);
    print_figure("independent one-thread searches together", median(independent) / 1e6, "M/s", 0);
    print_figure("the pool's share of that", 100 * median(pooled) / median(independent), "%", 90);
}

void bench_cpu(char **xkcp_paths, int xkcp_count)
{
    for (size_t i = 0; i < sizeof kernels / sizeof *kernels; i++) {
        bench_kernel(&kernels[i], xkcp_paths, xkcp_count);
    }
    bench_pool();
}
