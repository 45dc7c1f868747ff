/* What an execution produced, kept until the other arm's can be compared with it. */
#ifndef RUNNER_OUTPUTS_H
#define RUNNER_OUTPUTS_H

#include "runner/command.h"

struct outputs {
    const char *owner; /* "A's", "the reference" */
    struct output {
        const char *name;
        struct digest_text digest; /* for an exact comparison */
        FILE *copy;                /* for one of floats */
        char preview[64];          /* its start */
    } * items;
    size_t count;
};

/* Replaces what `outputs` held with the named files of the tree, or with stdout. */
int outputs_collect(struct outputs *outputs, const struct placement *placement, enum side side,
                    const struct capture *capture, struct error *error);

int outputs_read_reference(struct outputs *outputs, const struct placement *placement,
                           struct error *error);

/* For floats, keeps the worst element so far in the arm's details. */
int outputs_compare(const struct outputs *got, const struct outputs *expected,
                    const struct benchmark *benchmark, json_t *details, struct error *error);

void outputs_free(struct outputs *outputs);

#endif
