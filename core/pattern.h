/* Perl-compatible regular expressions, from PCRE2, matched against one line at a time. */
#ifndef CORE_PATTERN_H
#define CORE_PATTERN_H

#include "core/error.h"

#include <stdbool.h>

struct pattern;

/* NULL text gives a NULL pattern, which matches nothing. */
int pattern_compile(struct pattern **pattern, const char *text, struct error *error);
void pattern_free(struct pattern *pattern);

bool pattern_matches(struct pattern *pattern, const char *line);

/* Whether any line so far was too costly to match, and so was not really tested. */
bool pattern_gave_up(const struct pattern *pattern);

/*
 * After a match, while the line is still there. The value is the first group that took part and is
 * not named `unit`, or else the whole match. The caller frees both; the unit may be NULL.
 */
char *pattern_value(const struct pattern *pattern);
char *pattern_unit(const struct pattern *pattern);

#endif
