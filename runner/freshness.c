#include "runner/freshness.h"

#include "runner/reasons.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { MAX_WAIT_MS = 2500 };

static const char *after_output_variable(const char *name)
{
    static const char *const spellings[] = {"$ABBENCH_OUTPUT/", "${ABBENCH_OUTPUT}/"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        if (strncmp(name, spellings[i], strlen(spellings[i])) == 0) {
            return name + strlen(spellings[i]);
        }
    }
    return name;
}

const char *name_within_tree(const char *name)
{
    name = after_output_variable(name);
    return strncmp(name, "./", 2) == 0 ? name + 2 : name;
}

static void watch_file(struct freshness *freshness, const char *word, bool is_output)
{
    const char *name = name_within_tree(word);
    struct watched_file *file = NULL;
    for (size_t i = 0; i < freshness->count && !file; i++) {
        file = strcmp(freshness->files[i].name, name) == 0 ? &freshness->files[i] : NULL;
    }
    if (!file) {
        file = APPEND(freshness->files, freshness->count);
        file->name = copy_text(name);
    }
    file->in_judged_tree |= is_output || *name == '/' || after_output_variable(word) != word;
    file->must_be_written |= is_output;
}

void freshness_init(struct freshness *freshness, const struct benchmark *benchmark)
{
    *freshness = (struct freshness){0};
    for (size_t i = 0; i < benchmark->outputs.count; i++) {
        watch_file(freshness, benchmark->outputs.items[i], true);
    }
    const char *check = benchmark->check ? benchmark->check : "";
    /* After `cd "$ABBENCH_OUTPUT"`, plain names are the judged arm's too. */
    bool changes_folder = strstr(check, "cd ") != NULL;
    char *word = allocate(strlen(check) + 1, 1);
    size_t length = 0;
    do {
        if (!strchr(" \t\n;|&<>()=`", *check)) {
            word[length] = *check;
            length += *check != '"' && *check != '\'';
        } else if (length > 0) {
            word[length] = '\0';
            watch_file(freshness, word, false);
            length = 0;
        }
    } while (*check++);
    for (size_t i = 0; i < freshness->count; i++) {
        freshness->files[i].in_judged_tree |= changes_folder;
    }
    free(word);
}

void freshness_free(struct freshness *freshness)
{
    for (size_t i = 0; i < freshness->count; i++) {
        free(freshness->files[i].name);
    }
    free(freshness->files);
}

/* All zero if there is no such regular file. */
static struct stat look_at(const struct placement *placement, enum side side, const char *name)
{
    struct stat status = {0};
    int fd = workspace_open_file(placement->workspace, placement->trees[side], name);
    if (fd >= 0) {
        fstat(fd, &status);
        close(fd);
    }
    return status;
}

/* File times tick coarsely, on some file systems by whole seconds. A write must get a new one. */
static void wait_for_clock_to_pass(struct timespec stamp)
{
    for (int waited_ms = 0; waited_ms < MAX_WAIT_MS; waited_ms++) {
        struct timespec now;
        clock_gettime(CLOCK_REALTIME_COARSE, &now);
        if (now.tv_sec != stamp.tv_sec || (stamp.tv_nsec != 0 && now.tv_nsec > stamp.tv_nsec)) {
            return;
        }
        usleep(1000);
    }
}

void freshness_before(struct freshness *freshness, const struct placement *placement,
                      enum side side)
{
    for (size_t i = 0; i < freshness->count; i++) {
        struct watched_file *file = &freshness->files[i];
        file->before = look_at(placement, side, file->name);
        wait_for_clock_to_pass(file->before.st_ctim);
    }
}

int freshness_after(struct freshness *freshness, const struct placement *placement, enum side side,
                    struct error *error)
{
    bool checked_elsewhere =
        placement->workspace->root && placement->trees[side] != placement->checker;
    for (size_t i = 0; i < freshness->count; i++) {
        struct watched_file *file = &freshness->files[i];
        struct stat now = look_at(placement, side, file->name);
        bool written =
            now.st_mode && memcmp(&now.st_ctim, &file->before.st_ctim, sizeof now.st_ctim) != 0;
        if (file->must_be_written && !written) {
            return fail_because(error, REASON_WRONG_RESULT,
                                "the command did not write the file %s, which it is judged on",
                                file->name);
        }
        if (written && checked_elsewhere && !file->in_judged_tree) {
            return fail_because(error, REASON_FAILED,
                                "the check runs in the baseline's tree, so it would read that "
                                "side's %s; write $ABBENCH_OUTPUT/%s in it",
                                file->name, file->name);
        }
        file->must_be_written |= written;
    }
    return 0;
}
