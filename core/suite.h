/* abbench.yml. docs/suites.md describes it. */
#ifndef CORE_SUITE_H
#define CORE_SUITE_H

#include "core/benchmark.h"

#define SUITE_FILE "abbench.yml"
enum { SUITE_MAX_BYTES = 256 << 10, SUITE_MAX_BENCHMARKS = 256, SUITE_MAX_PARAMETERS = 64 };

struct suite {
    char *build, *shared, *toolchain;
    json_t *env;
    bool incremental;
    double build_timeout;
    struct plan plan; /* what each benchmark's starts from */
    struct suite_entry {
        struct benchmark benchmark;
        size_t line;
        double build_timeout; /* 0 for the file's */
    } * entries;
    size_t count;
};

/* `name` is for messages, and a NUL follows `bytes`. Free the suite even after a failure. */
int suite_read(struct suite *suite, const char *name, const char *bytes, size_t size,
               const struct plan *defaults, struct error *error);
void suite_free(struct suite *suite);

/* NULL if it has none of that name. */
struct suite_entry *suite_find(const struct suite *suite, const char *name);

#endif
