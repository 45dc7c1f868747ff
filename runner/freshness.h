/*
 * Makes sure that an execution is judged on files that it wrote. An arm that stops writing its
 * proof would otherwise pass on the one that an earlier run left behind.
 */
#ifndef RUNNER_FRESHNESS_H
#define RUNNER_FRESHNESS_H

#include "runner/command.h"

#include <sys/stat.h>

/* The named outputs, and every word of the check that could be a file. Both arms share it. */
struct freshness {
    struct watched_file {
        char *name;
        bool in_judged_tree; /* named through ABBENCH_OUTPUT, or as an output */
        bool must_be_written;
        struct stat before;
    } * files;
    size_t count;
};

void freshness_init(struct freshness *freshness, const struct benchmark *benchmark);
void freshness_free(struct freshness *freshness);

void freshness_before(struct freshness *freshness, const struct placement *placement,
                      enum side side);

/* Fails if the execution did not write an output, or a file that an earlier one wrote. */
int freshness_after(struct freshness *freshness, const struct placement *placement, enum side side,
                    struct error *error);

/* The name without any leading $ABBENCH_OUTPUT/ or ./ */
const char *name_within_tree(const char *name);

#endif
