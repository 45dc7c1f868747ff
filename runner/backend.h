/* The back ends that users can name. */
#ifndef RUNNER_BACKEND_H
#define RUNNER_BACKEND_H

#include "core/error.h"
#include "kernels/grind/grind.h"

struct backend_kind {
    const char *name;
    const char *label; /* what a run records; NULL if the work could land on either */
    grind_backend grind;
    unsigned log2_hash_rate; /* roughly, for sizing a sample */
};

struct backend {
    const struct backend_kind *kind;
    unsigned ordinal;
};

/* Ends with a NULL name. */
extern const struct backend_kind backend_kinds[];

/* "cpu", "cuda:1". */
int backend_parse(struct backend *backend, const char *name, struct error *error);

/* The same, but refuses "auto": a measured arm must say what ran. */
int backend_parse_for_arm(struct backend *backend, const char *name, struct error *error);

/* `threads` may be 0 for all. */
int backend_open_grind(grind_context **context, const struct backend *backend, unsigned threads,
                       struct error *error);

#endif
