#include "sys/folders.h"

#include "core/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* coreutils does this for any depth, and with every file system's quirks. */
static bool run_tool(const char *const *words)
{
    pid_t tool = 0;
    int status = 0;
    return posix_spawnp(&tool, words[0], NULL, NULL, (char *const *)words, environ) == 0 &&
           waitpid(tool, &status, 0) == tool && status == 0;
}

static FTS *walk(const char *path)
{
    char *const roots[] = {(char *)path, NULL};
    return require_memory(fts_open(roots, FTS_PHYSICAL | FTS_NOCHDIR, NULL));
}

int folder_remove(const char *path, struct error *error)
{
    struct stat status;
    if (lstat(path, &status) != 0) {
        return 0;
    }
    /* Builds leave read-only folders behind, as Go's module cache does. */
    if (S_ISDIR(status.st_mode) && geteuid() != 0) {
        run_tool((const char *[]){"chmod", "-Rf", "u+rwX", "--", path, NULL});
    }
    if (!run_tool((const char *[]){"rm", "-rf", "--", path, NULL})) {
        return fail(error, "cannot remove %s; remove it by hand", path);
    }
    return 0;
}

int folder_copy(const char *from, const char *to, struct error *error)
{
    if (!run_tool((const char *[]){"cp", "-aT", "--reflink=auto", "--", from, to, NULL})) {
        return fail(error, "cannot copy %s to %s; check that the disk has room", from, to);
    }
    return 0;
}

uint64_t folder_disk_bytes(const char *path)
{
    uint64_t bytes = 0;
    FTS *files = walk(path);
    for (const FTSENT *file; (file = fts_read(files));) {
        if (file->fts_info != FTS_DP && file->fts_info != FTS_NS && file->fts_info != FTS_ERR) {
            bytes += 512 * (uint64_t)file->fts_statp->st_blocks;
        }
    }
    fts_close(files);
    return bytes;
}

int folder_give_to(const char *path, unsigned user, struct error *error)
{
    char *owner = format_text("+%u:+%u", user, user);
    bool given = run_tool((const char *[]){"chown", "-RhP", owner, "--", path, NULL});
    free(owner);
    return given ? 0 : fail(error, "cannot give %s to the sandbox's user", path);
}

/* Opens `name` in the folder `fd`, which it closes. Never waits, as it would for a pipe. */
static int step_into(int fd, const char *name, int flags)
{
    int opened = openat(fd, name, O_RDONLY | O_NONBLOCK | O_CLOEXEC | flags);
    int cause = errno;
    close(fd);
    errno = cause;
    return opened;
}

int folder_open_file(const char *folder, const char *name, bool trusted)
{
    if (!trusted && (*name == '/' || strstr(name, "../"))) {
        errno = EACCES;
        return -1;
    }
    char *copy = copy_text(name);
    char *rest = copy;
    int fd = open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
    for (const char *part; fd >= 0 && (part = strtok_r(rest, trusted ? "" : "/", &rest));) {
        fd = step_into(fd, part, trusted ? 0 : O_NOFOLLOW);
    }
    free(copy);
    struct stat status;
    if (fd >= 0 && (fstat(fd, &status) != 0 || !S_ISREG(status.st_mode))) {
        close(fd);
        errno = EINVAL;
        return -1;
    }
    return fd;
}
