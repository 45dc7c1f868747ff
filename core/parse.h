/* Values as people type them. A message says what was expected; callers add where it stood. */
#ifndef CORE_PARSE_H
#define CORE_PARSE_H

#include "core/error.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

int parse_integer(uint64_t *value, const char *text, uint64_t min, uint64_t max,
                  struct error *error);

/* Finite and not negative, as are the three below. */
int parse_number(double *value, const char *text, struct error *error);

/* "2" and "2%" both give 2. */
int parse_percent(double *percent, const char *text, struct error *error);

/* "1.3" or "1.3x"; above zero. */
int parse_ratio(double *ratio, const char *text, struct error *error);

/* "90", "90s", "500ms", "10m", "1h30m"; above zero. */
int parse_duration(double *seconds, const char *text, struct error *error);

/* "4096", "512M", "20GiB"; every unit is a power of 1024. */
int parse_size(uint64_t *bytes, const char *text, struct error *error);

/* true, yes or on; false, no or off; in any case. */
int parse_boolean(bool *value, const char *text, struct error *error);

/* Exactly `count` bytes, with or without "0x". */
int parse_hex(uint8_t *bytes, size_t count, const char *text, struct error *error);

#endif
