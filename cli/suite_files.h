/* The repository around the current folder, the two revisions, and each one's abbench.yml. */
#ifndef CLI_SUITE_FILES_H
#define CLI_SUITE_FILES_H

#include "cli/arguments.h"
#include "core/selection.h"
#include "sys/git.h"

/* Start from zero, and close it even after a failure. */
struct suite_files {
    struct repo *repo;
    struct revision base, head;
    bool has_base;
    struct error why_no_base; /* only some benchmarks need one */

    char *text; /* of the work tree's file */
    struct suite in_work_tree, at_base, at_head;
    struct suite_versions versions;
};

int suite_files_open(struct suite_files *files, const struct arguments *arguments,
                     const struct plan *defaults, struct error *error);
void suite_files_close(struct suite_files *files);

#endif
