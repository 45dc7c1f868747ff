/* A trial's details as labelled lines, which the text and Markdown reports each lay out. */
#ifndef CORE_FACTS_H
#define CORE_FACTS_H

#include "core/phrases.h"

struct facts {
    struct fact {
        const char *label;
        char *text;
    } * items;
    size_t count;
};

/* What ran: both arms and the parameters. */
void facts_add_subject(struct facts *facts, const struct trial *trial);

/* How sure the verdict is. */
void facts_add_statistics(struct facts *facts, const struct trial *trial, size_t run,
                          const struct verdict *verdict);

/* Where and when it ran, and how to find it again. */
void facts_add_setting(struct facts *facts, const struct trial *trial, size_t run);

void facts_free(struct facts *facts);

enum { METRIC_COLUMNS = 7 };
extern const char *const metric_headings[METRIC_COLUMNS];

void metric_cells(struct phrase *cells, const struct trial *trial, size_t run);

#endif
