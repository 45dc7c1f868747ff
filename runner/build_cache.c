/* An entry is builds/KEY/{tree,facts.json}. It counts once its facts exist, and they go first. */
#include "runner/build_cache.h"

#include "core/memory.h"
#include "core/phrases.h"
#include "sys/files.h"
#include "sys/folders.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

struct entry {
    char *folder, *tree, *facts;
    double used_at;
    uint64_t bytes;
};

static struct entry entry_of(const struct build_cache *cache, const char *key)
{
    char *folder = format_text("%s/builds/%s", cache->folder, key);
    return (struct entry){folder, format_text("%s/tree", folder),
                          format_text("%s/facts.json", folder), 0, 0};
}

static void entry_free(struct entry *entry)
{
    free(entry->folder);
    free(entry->tree);
    free(entry->facts);
}

static int entry_remove(const struct entry *entry, struct error *error)
{
    unlink(entry->facts);
    return folder_remove(entry->folder, error);
}

/* Closing the folder releases the lock. */
static DIR *lock_builds(const struct build_cache *cache, struct error *error)
{
    char *path = format_text("%s/builds", cache->folder);
    DIR *builds = NULL;
    if (make_folders(path, error) == 0 && !(builds = opendir(path))) {
        error_set(error, NULL, "cannot open %s: %s", path, strerror(errno));
    }
    if (builds) {
        flock(dirfd(builds), LOCK_EX);
    }
    free(path);
    return builds;
}

int build_cache_get(json_t **facts, const struct build_cache *cache, const char *key,
                    const char *tree, struct error *error)
{
    *facts = NULL;
    DIR *builds = lock_builds(cache, error);
    if (!builds) {
        return -1;
    }
    struct entry entry = entry_of(cache, key);
    *facts = access(entry.tree, F_OK) == 0 ? json_load_file(entry.facts, 0, NULL) : NULL;
    int status = *facts ? folder_copy(entry.tree, tree, error) : 0;
    utimensat(AT_FDCWD, entry.facts, NULL, 0);
    entry_free(&entry);
    closedir(builds);
    return status;
}

static int newest_first(const void *left, const void *right)
{
    double a = ((const struct entry *)left)->used_at;
    double b = ((const struct entry *)right)->used_at;
    return (a < b) - (a > b);
}

/* Also drops what a killed process left half written. */
static int shrink_to(uint64_t room, const struct build_cache *cache, DIR *builds,
                     struct error *error)
{
    struct entry *entries = allocate(0, sizeof *entries);
    size_t count = 0;
    for (const struct dirent *found; (found = readdir(builds));) {
        if (found->d_name[0] == '.') {
            continue;
        }
        struct entry *entry = APPEND(entries, count);
        struct stat status;
        *entry = entry_of(cache, found->d_name);
        json_t *facts = json_load_file(entry->facts, 0, NULL);
        if (facts && stat(entry->facts, &status) == 0) {
            entry->used_at = (double)status.st_mtim.tv_sec + 1e-9 * (double)status.st_mtim.tv_nsec;
            entry->bytes = (uint64_t)json_integer_value(json_object_get(facts, "bytes"));
        }
        json_decref(facts);
    }
    qsort(entries, count, sizeof *entries, newest_first);
    uint64_t total = 0;
    int status = 0;
    for (size_t i = 0; i < count; i++) {
        total += entries[i].bytes;
        if (status == 0 && (total > room || entries[i].used_at == 0)) {
            status = entry_remove(&entries[i], error);
        }
        entry_free(&entries[i]);
    }
    free(entries);
    return status;
}

static int write_entry(const struct entry *entry, const char *tree, const json_t *facts,
                       struct error *error)
{
    if (make_folders(entry->folder, error) < 0 || folder_copy(tree, entry->tree, error) < 0) {
        return -1;
    }
    /* After a power cut the facts must not vouch for files that never reached the disk. */
    int folder = open(entry->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    bool synced = folder >= 0 && syncfs(folder) == 0;
    if (folder >= 0) {
        close(folder);
    }
    if (!synced || json_dump_file(facts, entry->facts, 0) != 0) {
        return fail(error, "cannot write %s: %s", entry->facts, strerror(errno));
    }
    return 0;
}

int build_cache_put(const struct build_cache *cache, const char *key, const char *tree,
                    json_t *facts, struct error *error)
{
    DIR *builds = lock_builds(cache, error);
    if (!builds) {
        return -1;
    }
    struct entry entry = entry_of(cache, key);
    uint64_t bytes = folder_disk_bytes(tree);
    bool fits = bytes <= cache->limit_bytes;
    json_object_set_new(facts, "bytes", json_integer((json_int_t)bytes));
    int status = entry_remove(&entry, error) < 0
                     ? -1
                     : shrink_to(cache->limit_bytes - (fits ? bytes : 0), cache, builds, error);
    if (status == 0 && !fits) {
        status = fail(error, "it takes %s, more than the whole cache; raise --cache-size",
                      phrase_quantity((double)bytes, "B").text);
    } else if (status == 0 && write_entry(&entry, tree, facts, error) < 0) {
        struct error ignored = {0};
        entry_remove(&entry, &ignored);
        status = -1;
    }
    entry_free(&entry);
    closedir(builds);
    return status;
}
