/* Results go to stdout; messages and progress go to stderr. */
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include "runner/loop.h"

/* Takes the reference. */
void output_json(json_t *json);

void output_message(const char *message);

/* A bar on a terminal; elsewhere a line at the start and at each look. */
void output_progress(const struct progress *progress);
void output_clear_progress(void);

#endif
