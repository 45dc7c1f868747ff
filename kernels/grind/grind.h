/*
 * libgrind: proof-of-work nonce search for STARK provers, on the CPU or an NVIDIA GPU.
 *
 * Every back end returns the smallest valid nonce, so results are reproducible. Any number of
 * threads may share a context. A context does not survive fork().
 *
 * Each struct begins with its size: set it to sizeof, and leave the rest zero for the defaults.
 * Later versions only append fields, so a program keeps working with a newer library.
 */
#ifndef GRIND_H
#define GRIND_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__GNUC__)
#define GRIND_API __attribute__((visibility("default")))
#else
#define GRIND_API
#endif

#define GRIND_VERSION "1.0.0"
#define GRIND_KECCAK_SEED_BYTES 32
#define GRIND_KECCAK_MAX_FACTOR 64
#define GRIND_MAX_THREADS 1024

typedef struct grind_context grind_context;

/* After any result but GRIND_OK, grind_last_error() names the cause. */
typedef enum grind_status {
    GRIND_OK = 0,
    GRIND_ERROR_ARGUMENT = -1,
    GRIND_ERROR_UNAVAILABLE = -2, /* this host or build lacks the back end */
    GRIND_ERROR_RESOURCES = -3,   /* out of memory or threads */
    GRIND_ERROR_DEVICE = -4,      /* GRIND_BACKEND_CUDA only: the device failed */
    GRIND_ERROR_WRONG_NONCE = -5, /* the nonce does not meet the factor */
    GRIND_ERROR_CANCELLED = -6,
    GRIND_ERROR_EXHAUSTED = -7 /* no valid nonce from `start` to 2^64 - 1 */
} grind_status;

typedef enum grind_backend {
    /* CUDA where it pays, else the CPU. A device fault is logged, counted and redone on the CPU. */
    GRIND_BACKEND_AUTO = 0,
    GRIND_BACKEND_PORTABLE = 1, /* scalar C on the calling thread */
    GRIND_BACKEND_CPU = 2,      /* the widest vectors, on all cores */
    GRIND_BACKEND_AVX2 = 3,
    GRIND_BACKEND_AVX512 = 4,
    GRIND_BACKEND_CUDA = 5 /* never falls back: a device fault is an error */
} grind_backend;

typedef struct grind_options {
    size_t size;
    uint32_t backend; /* a grind_backend */
    uint32_t device;  /* CUDA ordinal */
    /* CPU threads, the caller's included. 0: what the affinity mask and cgroup quota allow. */
    uint32_t threads;
    /* The automatic choice uses the device from 2^N expected hashes a call. 0: measure N. */
    uint32_t crossover_factor;
    /* Receives each warning, on the thread that searched. NULL: write it to stderr. */
    void (*log)(void *log_data, const char *message);
    void *log_data;
} grind_options;

typedef struct grind_search_options {
    size_t size;
    uint64_t start; /* the first nonce to try */
    /* Polled on the calling thread; nonzero ends the search with GRIND_ERROR_CANCELLED. */
    int (*cancelled)(void *cancel_data);
    void *cancel_data;
} grind_search_options;

/* What a context runs on, and what it has done since it was created. */
typedef struct grind_info {
    size_t size;
    const char *cpu_kernel;     /* "portable", "avx2" or "avx512"; NULL for GRIND_BACKEND_CUDA */
    uint32_t threads;           /* 0 for GRIND_BACKEND_CUDA */
    int32_t device;             /* CUDA ordinal, or -1 */
    uint64_t crossover_factor;  /* 0 unless the automatic choice has a device */
    uint64_t cpu_dispatches;    /* calls that the CPU searched */
    uint64_t device_dispatches; /* calls that were sent to the device */
    uint64_t fallbacks;         /* device faults after which the CPU took over */
} grind_info;

/* `options` may be NULL. A GRIND_NO_GPU variable other than "" or "0" hides every device. */
GRIND_API grind_status grind_create(grind_context **context, const grind_options *options);

/* No search may be running. NULL is ignored. */
GRIND_API void grind_destroy(grind_context *context);

/* Set info->size first. */
GRIND_API grind_status grind_get_info(const grind_context *context, grind_info *info);

/* Finds the smallest nonce for a 32-byte seed and a factor of 1 to 64. `options` may be NULL. */
GRIND_API grind_status grind_keccak_search(grind_context *context, const uint8_t *seed,
                                           unsigned factor, const grind_search_options *options,
                                           uint64_t *nonce);

/* The same for `count` seeds laid end to end. After an error, `nonces` holds nothing of use. */
GRIND_API grind_status grind_keccak_search_batch(grind_context *context, const uint8_t *seeds,
                                                 size_t count, unsigned factor,
                                                 const grind_search_options *options,
                                                 uint64_t *nonces);

/* GRIND_OK for any valid nonce, smallest or not; else GRIND_ERROR_WRONG_NONCE. */
GRIND_API grind_status grind_keccak_verify(const uint8_t *seed, unsigned factor, uint64_t nonce);

/* This thread's latest failure. The text is overwritten by its next one. */
GRIND_API const char *grind_last_error(void);

/* The running library's GRIND_VERSION. */
GRIND_API const char *grind_version(void);

#ifdef __cplusplus
}
#endif

#endif
