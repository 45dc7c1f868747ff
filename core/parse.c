#include "core/parse.h"

#include "core/memory.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

int parse_integer(uint64_t *value, const char *text, uint64_t min, uint64_t max,
                  struct error *error)
{
    char *end = NULL;
    errno = 0;
    *value = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end || errno || *value < min || *value > max) {
        return fail(error, "'%.80s' is not a whole number from %" PRIu64 " to %" PRIu64, text, min,
                    max);
    }
    return 0;
}

/* Returns what follows a decimal number and any spaces, or NULL. */
static const char *take_number(double *value, const char *text)
{
    char *end = NULL;
    *value = strtod(text, &end);
    bool decimal = strspn(text, "0123456789.eE+-") >= (size_t)(end - text);
    if (end == text || !decimal || !isfinite(*value) || signbit(*value)) {
        return NULL;
    }
    return end + strspn(end, " ");
}

static bool is_number_with(const char *optional_suffix, double *value, const char *text)
{
    const char *rest = take_number(value, text);
    return rest && (*rest == '\0' || strcmp(rest, optional_suffix) == 0);
}

int parse_number(double *value, const char *text, struct error *error)
{
    if (!is_number_with("", value, text)) {
        return fail(error, "'%.80s' is not a number of 0 or more, such as 0.5 or 1e-6", text);
    }
    return 0;
}

int parse_percent(double *percent, const char *text, struct error *error)
{
    if (!is_number_with("%", percent, text)) {
        return fail(error, "'%.80s' is not a percentage of 0 or more, such as 2 or 0.5%%", text);
    }
    return 0;
}

int parse_ratio(double *ratio, const char *text, struct error *error)
{
    if (!is_number_with("x", ratio, text) || *ratio == 0) {
        return fail(error, "'%.80s' is not a ratio above 0, such as 1.3 or 5x", text);
    }
    return 0;
}

int parse_duration(double *seconds, const char *text, struct error *error)
{
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"ms", 1e-3}, {"s", 1}, {"min", 60}, {"m", 60}, {"h", 3600}};
    const double year = 365 * 86400.0;

    const char *rest = is_number_with("", seconds, text) ? "" : text;
    *seconds = rest == text ? 0 : *seconds;
    while (rest && *rest) {
        double amount = 0;
        const char *unit = take_number(&amount, rest + strspn(rest, " "));
        rest = NULL;
        for (size_t i = 0; unit && !rest && i < COUNT_OF(units); i++) {
            if (strncmp(unit, units[i].name, strlen(units[i].name)) == 0) {
                *seconds += amount * units[i].seconds;
                rest = unit + strlen(units[i].name);
            }
        }
    }
    if (!rest || *seconds <= 0 || *seconds > year) {
        return fail(error, "'%.80s' is not a time above 0 and up to a year, such as 90s, 10m or 1h",
                    text);
    }
    return 0;
}

int parse_size(uint64_t *bytes, const char *text, struct error *error)
{
    static const char prefixes[] = "KMGT";
    double amount = 0;
    const char *unit = take_number(&amount, text);
    const char *prefix = unit && *unit ? strchr(prefixes, toupper((unsigned char)*unit)) : NULL;
    if (prefix) {
        amount = ldexp(amount, 10 * (int)(prefix - prefixes + 1));
        unit += unit[1] == 'i' ? 2 : 1;
    }
    if (!unit || (*unit && strcasecmp(unit, "B") != 0) || amount > 0x1p60) {
        return fail(error, "'%.80s' is not a size, such as 512M or 20G", text);
    }
    *bytes = (uint64_t)amount;
    return 0;
}

int parse_boolean(bool *value, const char *text, struct error *error)
{
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (strcasecmp(text, words[i]) == 0) {
            *value = i % 2;
            return 0;
        }
    }
    return fail(error, "'%.80s' is neither true nor false", text);
}

int parse_hex(uint8_t *bytes, size_t count, const char *text, struct error *error)
{
    const char *digits = strncasecmp(text, "0x", 2) == 0 ? text + 2 : text;
    size_t length = strspn(digits, "0123456789abcdefABCDEF");
    if (digits[length] != '\0') {
        return fail(error, "character %zu is not a hex digit; give %zu of 0-9 and a-f",
                    (size_t)(digits - text) + length + 1, 2 * count);
    }
    if (length != 2 * count) {
        return fail(error, "it has %zu hex digits; give %zu (%zu bytes)", length, 2 * count, count);
    }
    for (size_t i = 0; i < count; i++) {
        const char pair[] = {digits[2 * i], digits[2 * i + 1], '\0'};
        bytes[i] = (uint8_t)strtoul(pair, NULL, 16);
    }
    return 0;
}
