/* Constructors that never give NULL, on which jansson would silently drop the field. */
#ifndef CORE_JSON_H
#define CORE_JSON_H

#include <jansson.h>
#include <stdint.h>

/* null for NULL; bytes that are not UTF-8 are replaced. */
json_t *json_of_text(const char *text);

/* null unless finite; a whole number has no ".0". */
json_t *json_of_number(double value);

/* A string, since JSON numbers do not hold 64 bits everywhere. */
json_t *json_of_u64(uint64_t value);

/* A new reference; null for NULL. */
json_t *json_or_null(json_t *value);

/* NAN where the member is missing or no number. */
double json_member_number(const json_t *object, const char *key);

/* `otherwise` where the member is missing or no string. */
const char *json_member_text(const json_t *object, const char *key, const char *otherwise);

#endif
