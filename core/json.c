#include "core/json.h"

#include "core/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

json_t *json_of_text(const char *text)
{
    if (!text) {
        return json_null();
    }
    char *valid = text_as_utf8(text);
    json_t *string = json_string(valid);
    free(valid);
    return string;
}

json_t *json_of_number(double value)
{
    if (!isfinite(value)) {
        return json_null();
    }
    return value == trunc(value) && fabs(value) < 0x1p53 ? json_integer((json_int_t)value)
                                                         : json_real(value);
}

json_t *json_of_u64(uint64_t value)
{
    return json_sprintf("%" PRIu64, value);
}

json_t *json_or_null(json_t *value)
{
    return value ? json_incref(value) : json_null();
}

double json_member_number(const json_t *object, const char *key)
{
    const json_t *member = json_object_get(object, key);
    return json_is_number(member) ? json_number_value(member) : NAN;
}

const char *json_member_text(const json_t *object, const char *key, const char *otherwise)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : otherwise;
}
