#include "tests/support/test.h"

struct error error;

struct phrase data_path(const char *name)
{
    return phrase_of("%s/test-data/%s", build_folder(), name);
}

json_t *load_data(const char *name)
{
    json_error_t problem;
    json_t *json = json_load_file(data_path(name).text, 0, &problem);
    ck_assert_msg(json, "%s", problem.text);
    return json;
}

void assert_text(const char *file, int line, const char *text, const char *words, bool wanted)
{
    if (!text || (strstr(text, words) != NULL) != wanted) {
        ck_abort_msg("%s:%d: '%s' is %s in: %.1500s", file, line, words,
                     wanted ? "not" : "unexpectedly", text ? text : "(null)");
    }
}

json_t *at(json_t *json, const char *path)
{
    struct phrase copy = phrase_of("%s", path);
    char *rest = copy.text;
    for (const char *step; (step = strsep(&rest, "."));) {
        json = json_is_array(json) ? json_array_get(json, strtoul(step, NULL, 10))
                                   : json_object_get(json, step);
    }
    ck_assert_msg(json, "no member %s", path);
    return json;
}

const char *text_at(json_t *json, const char *path)
{
    ck_assert_msg(json_is_string(at(json, path)), "%s is no string", path);
    return json_string_value(at(json, path));
}

double number_at(json_t *json, const char *path)
{
    ck_assert_msg(json_is_number(at(json, path)), "%s is no number", path);
    return json_number_value(at(json, path));
}
