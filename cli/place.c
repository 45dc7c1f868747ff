#include "cli/place.h"

#include "core/parse.h"
#include "sys/files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PROCESSES = 1 << 20 };

static int check_sandbox_is_on(const struct place *place, const struct arguments *arguments,
                               struct error *error)
{
    for (size_t i = 0; i < arguments->option_count && !place->is_sandboxed; i++) {
        const char *name = arguments->options[i].name;
        if (strncmp(name, "sandbox_", strlen("sandbox_")) == 0 &&
            !option_value(arguments, "sandbox")) {
            error_set(error, NULL, "it does nothing without --sandbox; add that");
            return option_blame(name, error);
        }
    }
    return 0;
}

static int read_sandbox_options(struct sandbox *sandbox, const struct arguments *arguments,
                                struct error *error)
{
    size_t cursor = 0;
    for (const char *path; (path = option_next(arguments, "sandbox_mount", &cursor));) {
        char *resolved = *path == '/' ? NULL : realpath(path, NULL);
        words_add(&sandbox->mounts, "%s", resolved ? resolved : path);
        free(resolved);
    }
    cursor = 0;
    for (const char *name; (name = option_next(arguments, "sandbox_env", &cursor));) {
        if (strchr(name, '=')) {
            return fail(error, "--sandbox-env takes a name alone, and passes on its current value");
        }
        words_add(&sandbox->variables, "%s", name);
    }
    sandbox->build_has_network = option_value(arguments, "sandbox_network");
    const char *memory = option_value(arguments, "sandbox_memory");
    if (memory && parse_size(&sandbox->memory_bytes, memory, error) < 0) {
        return option_blame("sandbox_memory", error);
    }
    if (sandbox->memory_bytes == 0) {
        return fail(error, "--sandbox-memory: nothing runs in 0 bytes; give a size such as 16G");
    }
    uint64_t processes = sandbox->processes;
    int status =
        option_integer(&processes, arguments, "sandbox_processes", 1, MAX_PROCESSES, error);
    sandbox->processes = (unsigned)processes;
    return status;
}

int place_read_options(struct place *place, const struct arguments *arguments, struct error *error)
{
    const char *sandbox = option_value(arguments, "sandbox");
    place->is_sandboxed = sandbox && strcmp(sandbox, "none") != 0;
    place->cache = copy_text(option_value(arguments, "cache"));
    sandbox_init(&place->sandbox);
    return check_sandbox_is_on(place, arguments, error) < 0
               ? -1
               : read_sandbox_options(&place->sandbox, arguments, error);
}

static int make_cache(struct place *place, struct error *error)
{
    if (!place->cache && user_folder(&place->cache, "XDG_CACHE_HOME", ".cache", error) < 0) {
        return -1;
    }
    if (make_folders(place->cache, error) < 0) {
        return fail(error, "%s; name another with --cache", error->message);
    }
    char *resolved = realpath(place->cache, NULL);
    if (!resolved) {
        return fail(error, "cannot use %s: %s; name another with --cache", place->cache,
                    strerror(errno));
    }
    free(place->cache);
    place->cache = resolved;
    return 0;
}

int place_open(struct place *place, const struct store *store, const char *private_folder,
               struct error *error)
{
    static const char *const database_files[] = {"", "-wal", "-shm", ".lock"};
    struct sandbox *sandbox = place->is_sandboxed ? &place->sandbox : NULL;
    if (make_cache(place, error) < 0) {
        return -1;
    }
    if (sandbox) {
        sandbox_keep_private(sandbox, place->cache);
        sandbox_keep_private(sandbox, private_folder);
        for (size_t i = 0; store && i < COUNT_OF(database_files); i++) {
            char *file = format_text("%s%s", store_file(store), database_files[i]);
            sandbox_keep_private(sandbox, file);
            free(file);
        }
    }
    return sandbox && sandbox_prepare(sandbox, error) < 0
               ? -1
               : workspace_open(&place->workspace, place->cache, sandbox, error);
}

void place_close(struct place *place)
{
    workspace_close(&place->workspace);
    sandbox_free(&place->sandbox);
    free(place->cache);
}
