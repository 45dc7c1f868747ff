#include "core/pattern.h"

#include "core/memory.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <string.h>

struct pattern {
    pcre2_code *code;
    pcre2_match_data *match;
    const char *line;
    int groups;
    bool gave_up;
};

int pattern_compile(struct pattern **pattern, const char *text, struct error *error)
{
    *pattern = NULL;
    if (!text) {
        return 0;
    }
    int problem = 0;
    size_t offset = 0;
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)text, PCRE2_ZERO_TERMINATED,
                                     PCRE2_UTF | PCRE2_MATCH_INVALID_UTF, &problem, &offset, NULL);
    if (!code) {
        PCRE2_UCHAR why[200];
        pcre2_get_error_message(problem, why, sizeof why);
        return fail(error,
                    "'%.200s' is not a regular expression: %s at character %zu; put \\ before a "
                    "sign that is meant literally",
                    text, (const char *)why, offset);
    }
    *pattern = allocate(1, sizeof **pattern);
    (*pattern)->code = code;
    (*pattern)->match = require_memory(pcre2_match_data_create_from_pattern(code, NULL));
    return 0;
}

void pattern_free(struct pattern *pattern)
{
    if (pattern) {
        pcre2_match_data_free(pattern->match);
        pcre2_code_free(pattern->code);
        free(pattern);
    }
}

bool pattern_matches(struct pattern *pattern, const char *line)
{
    if (!pattern || pattern->gave_up) {
        return false;
    }
    pattern->line = line;
    pattern->groups =
        pcre2_match(pattern->code, (PCRE2_SPTR)line, strlen(line), 0, 0, pattern->match, NULL);
    pattern->gave_up = pattern->groups < 0 && pattern->groups != PCRE2_ERROR_NOMATCH;
    return pattern->groups > 0;
}

bool pattern_gave_up(const struct pattern *pattern)
{
    return pattern && pattern->gave_up;
}

static char *group_text(const struct pattern *pattern, int group)
{
    if (group < 0 || group >= pattern->groups) {
        return NULL;
    }
    const size_t *ends = pcre2_get_ovector_pointer(pattern->match) + 2 * (size_t)group;
    if (ends[0] == PCRE2_UNSET || ends[1] < ends[0]) {
        return NULL;
    }
    return format_text("%.*s", (int)(ends[1] - ends[0]), pattern->line + ends[0]);
}

static int unit_group(const struct pattern *pattern)
{
    return pcre2_substring_number_from_name(pattern->code, (PCRE2_SPTR) "unit");
}

char *pattern_value(const struct pattern *pattern)
{
    char *value = NULL;
    for (int group = 1; group < pattern->groups && !value; group++) {
        value = group == unit_group(pattern) ? NULL : group_text(pattern, group);
    }
    return value ? value : group_text(pattern, 0);
}

char *pattern_unit(const struct pattern *pattern)
{
    return group_text(pattern, unit_group(pattern));
}
