#include "core/printed.h"

#include "core/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

/* Drops commas that can only be separating thousands. "1,234" alone could be a decimal comma. */
static bool drop_grouping(char *text)
{
    size_t leading = strspn(text, DIGITS);
    char *next = text + leading;
    int commas = 0;
    for (; *next == ',' && strspn(next + 1, DIGITS) == 3; next += 3) {
        memmove(next, next + 1, strlen(next));
        commas++;
    }
    bool certain = leading >= 1 && leading <= 3 && (commas > 1 || *next == '.');
    return !strchr(text, ',') && (commas == 0 || certain);
}

static double last_digit_size(const char *number)
{
    const char *point = strchr(number, '.');
    const char *exponent = strpbrk(number, "eE");
    double decimals = point ? (double)strspn(point + 1, DIGITS) : 0;
    return pow(10, (exponent ? strtod(exponent + 1, NULL) : 0) - decimals);
}

int printed_number(struct sample *sample, const char *text, struct error *error)
{
    char *number = copy_text(text + strspn(text, " \t+"));
    char *end = NULL;
    bool plain = drop_grouping(number);
    *sample = (struct sample){strtod(number, &end), last_digit_size(number)};
    /* A pattern such as [0-9.]+ also takes the full stop of a sentence. */
    bool whole = end != number && end[strspn(end, ". \t")] == '\0' && !strpbrk(number, "xX");
    free(number);
    if (!plain) {
        return fail(error,
                    "the comma in '%.80s' could be a decimal point; print the number without one, "
                    "for example under LC_ALL=C",
                    text);
    }
    if (!whole) {
        return fail(error, "'%.80s' is not a number; put ( ) around the number alone", text);
    }
    if (!isfinite(sample->value) || sample->value <= 0) {
        return fail(error,
                    "the value is %.80s, and only a finite one above zero has a ratio; print more "
                    "digits or do more work",
                    text);
    }
    return 0;
}

static double nanoseconds_in(const char *unit)
{
    static const struct {
        const char *name;
        double nanoseconds;
    } units[] = {{"ns", 1},   {"us", 1e3}, {"\u00b5s", 1e3}, {"\u03bcs", 1e3},
                 {"ms", 1e6}, {"s", 1e9},  {"min", 60e9}};
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (strcmp(units[i].name, unit) == 0) {
            return units[i].nanoseconds;
        }
    }
    return NAN;
}

int printed_convert(struct sample *sample, const char *from, const char *to, struct error *error)
{
    double factor = strcmp(from, to) == 0 ? 1 : nanoseconds_in(from) / nanoseconds_in(to);
    if (isnan(factor)) {
        return fail(error,
                    "the printed unit '%.40s' cannot be converted to '%.40s'; set the unit to one "
                    "of ns, us, ms, s and min",
                    from, to);
    }
    sample->value *= factor;
    sample->resolution *= factor;
    return 0;
}
