#include "runner/backend.h"

#include "core/parse.h"
#include "core/text.h"

#include <stdbool.h>
#include <string.h>

enum { MAX_ORDINAL = 1023 };

const struct backend_kind backend_kinds[] = {
    {"portable", "portable", GRIND_BACKEND_PORTABLE, 21},
    {"cpu", "cpu", GRIND_BACKEND_CPU, 27},
    {"avx2", "cpu", GRIND_BACKEND_AVX2, 27},
    {"avx512", "cpu", GRIND_BACKEND_AVX512, 27},
    {"cuda", "cuda", GRIND_BACKEND_CUDA, 32},
    {"auto", NULL, GRIND_BACKEND_AUTO, 0},
    {0},
};

static int parse(struct backend *backend, const char *name, bool allow_auto, struct error *error)
{
    struct choices choices = {.typed = name};
    size_t length = strcspn(name, ":");
    for (const struct backend_kind *kind = backend_kinds; kind->name; kind++) {
        if (!kind->label && !allow_auto) {
            continue;
        }
        choices_add(&choices, kind->name);
        if (strlen(kind->name) != length || strncmp(kind->name, name, length) != 0) {
            continue;
        }
        uint64_t ordinal = 0;
        if (name[length] && kind->grind != GRIND_BACKEND_CUDA) {
            return fail(error, "only cuda takes a device number; use '%s'", kind->name);
        }
        if (name[length] && parse_integer(&ordinal, name + length + 1, 0, MAX_ORDINAL, error) < 0) {
            return fail(error, "%s; abbench devices lists the device numbers", error->message);
        }
        *backend = (struct backend){kind, (unsigned)ordinal};
        return 0;
    }
    return fail(error, "'%.80s' is no back end here; use one of %s (or cuda:N)", name,
                choices.list);
}

int backend_parse(struct backend *backend, const char *name, struct error *error)
{
    return parse(backend, name, true, error);
}

int backend_parse_for_arm(struct backend *backend, const char *name, struct error *error)
{
    return parse(backend, name, false, error);
}

int backend_open_grind(grind_context **context, const struct backend *backend, unsigned threads,
                       struct error *error)
{
    grind_options options = {.size = sizeof options,
                             .backend = backend->kind->grind,
                             .device = backend->ordinal,
                             .threads = threads};
    if (grind_create(context, &options) != GRIND_OK) {
        return fail(error, "%s. Run abbench devices for the back ends that work here",
                    grind_last_error());
    }
    return 0;
}
