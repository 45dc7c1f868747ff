/* Reports for people. */
#ifndef CORE_REPORT_H
#define CORE_REPORT_H

#include "core/trial.h"

#include <stdio.h>

/* One run's verdict, with the trial's other metrics beside it. */
void report_write_text(FILE *out, const struct trial *trial, size_t run);

/* A table of every judged run, with the details folded away below it. */
void report_write_markdown(FILE *out, struct trial *const *trials, size_t count);

#endif
