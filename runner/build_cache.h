/* Finished builds on disk. Nothing ever runs in one: trees are copied in and out. */
#ifndef RUNNER_BUILD_CACHE_H
#define RUNNER_BUILD_CACHE_H

#include "core/error.h"
#include "core/json.h"

struct build_cache {
    const char *folder;
    uint64_t limit_bytes;
};

/* Leaves *facts NULL if there is no such build. Otherwise copies it to `tree`. */
int build_cache_get(json_t **facts, const struct build_cache *cache, const char *key,
                    const char *tree, struct error *error);

/* Makes room by dropping the builds used longest ago. Fails on one larger than the whole limit. */
int build_cache_put(const struct build_cache *cache, const char *key, const char *tree,
                    json_t *facts, struct error *error);

#endif
