/* Which of a suite's benchmarks run, and on what plan. */
#ifndef CORE_SELECTION_H
#define CORE_SELECTION_H

#include "core/suite.h"

/* The file that governs, and the ones in the two commits, which are NULL where there is none. */
struct suite_versions {
    const struct suite *governing, *base, *head;
};

struct selection {
    struct selected {
        struct suite_entry *entry;
        bool is_new;      /* only the head has it, so it may not choose its own gate */
        struct plan plan; /* not finished */
    } * items;
    size_t count;
    struct words new_unnamed; /* listed and not run */
    struct words dropped;     /* gated at the base, and gone from the governing file */
};

/* Without names, selects the default benchmarks. Free the selection even after a failure. */
int selection_make(struct selection *selection, const struct suite_versions *versions,
                   const char *const *names, size_t name_count, struct error *error);
void selection_free(struct selection *selection);

/* Sets the parameter in every selected benchmark that has it. */
int selection_set_parameter(struct selection *selection, const char *name, const char *value,
                            struct error *error);

#endif
