#include "cli/suite_files.h"

#include "core/text.h"
#include "sys/folders.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int read_work_tree_suite(struct suite_files *files, const struct plan *defaults,
                                struct error *error)
{
    const char *work_tree = repo_work_tree(files->repo);
    int fd = folder_open_file(work_tree, SUITE_FILE, true);
    if (fd < 0) {
        return fail(error,
                    "cannot read %s/" SUITE_FILE ": %s. The smallest one is:\n"
                    "benchmarks:\n  NAME:\n    run: COMMAND",
                    work_tree, strerror(errno));
    }
    char *bytes = allocate(SUITE_MAX_BYTES + 2, 1);
    ssize_t size = read(fd, bytes, SUITE_MAX_BYTES + 1);
    int status = size < 0 ? fail(error, "cannot read " SUITE_FILE ": %s", strerror(errno))
                          : suite_read(&files->in_work_tree, SUITE_FILE, bytes, (size_t)size,
                                       defaults, error);
    files->text = status == 0 ? text_from_file(bytes, (size_t)size) : NULL;
    files->versions.governing = &files->in_work_tree;
    free(bytes);
    close(fd);
    return status;
}

/* These only show which benchmarks are new, so one that cannot be read counts as absent. */
static const struct suite *committed_suite(struct suite *suite, const struct suite_files *files,
                                           const struct revision *revision,
                                           const struct plan *defaults)
{
    struct error ignored = {0};
    char *bytes = NULL;
    size_t size = 0;
    repo_read_file(&bytes, &size, files->repo, revision, SUITE_FILE, SUITE_MAX_BYTES, &ignored);
    bool usable = bytes && suite_read(suite, SUITE_FILE, bytes, size, defaults, &ignored) == 0;
    free(bytes);
    return usable ? suite : NULL;
}

static int resolve_revisions(struct suite_files *files, const struct arguments *arguments,
                             struct error *error)
{
    const char *base = option_value(arguments, "base");
    const char *head = option_value(arguments, "head");
    if (repo_resolve(&files->head, files->repo, head ? head : "HEAD", error) < 0) {
        return head ? option_blame("head", error)
                    : fail(error, "the repository has no commit yet; commit your work first");
    }
    if (base && repo_resolve(&files->base, files->repo, base, error) < 0) {
        return option_blame("base", error);
    }
    files->has_base =
        base || repo_merge_base(&files->base, files->repo, &files->head, &files->why_no_base) == 0;
    return 0;
}

int suite_files_open(struct suite_files *files, const struct arguments *arguments,
                     const struct plan *defaults, struct error *error)
{
    if (repo_open(&files->repo, ".", error) < 0 ||
        read_work_tree_suite(files, defaults, error) < 0 ||
        resolve_revisions(files, arguments, error) < 0) {
        return -1;
    }
    files->versions.head = committed_suite(&files->at_head, files, &files->head, defaults);
    if (files->has_base) {
        files->versions.base = committed_suite(&files->at_base, files, &files->base, defaults);
    }
    return 0;
}

void suite_files_close(struct suite_files *files)
{
    suite_free(&files->in_work_tree);
    suite_free(&files->at_base);
    suite_free(&files->at_head);
    repo_close(files->repo);
    free(files->text);
}
