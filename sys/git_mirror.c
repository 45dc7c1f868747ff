/* Fetching. libgit2 has no timeouts of its own, so it runs in a child that can be killed. */
#include "core/memory.h"
#include "sys/files.h"
#include "sys/git_internal.h"
#include "sys/process.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define URL_VARIABLE "ABBENCH_FETCH_URL"
enum { FETCH_SECONDS = 1800 };

/* Offers the SSH agent once; libgit2 would keep asking. */
static int offer_credentials(git_credential **credential, const char *url, const char *user,
                             unsigned allowed, void *offered)
{
    (void)url;
    if (!(allowed & GIT_CREDENTIAL_SSH_KEY) || (*(int *)offered)++) {
        return GIT_PASSTHROUGH;
    }
    return git_credential_ssh_key_from_agent(credential, user ? user : "git");
}

int repo_fetch_main(void)
{
    char *everything[] = {"+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"};
    const char *url = getenv(URL_VARIABLE);
    git_repository *mirror = NULL;
    git_remote *remote = NULL;
    git_fetch_options options;
    git_fetch_options_init(&options, GIT_FETCH_OPTIONS_VERSION);
    int offered = 0;
    options.callbacks.credentials = offer_credentials;
    options.callbacks.payload = &offered;
    options.proxy_opts.type = GIT_PROXY_AUTO;
    git_libgit2_init();
    bool fetched = url && git_repository_init(&mirror, ".", true) == 0 &&
                   git_remote_create_anonymous(&remote, mirror, url) == 0 &&
                   git_remote_fetch(remote, &(git_strarray){everything, 2}, &options, NULL) == 0;
    if (!fetched) {
        fprintf(stderr, "%s\n", libgit2_message());
    }
    git_remote_free(remote);
    git_repository_free(mirror);
    git_libgit2_shutdown();
    return !fetched;
}

static int fetch(const char *folder, const char *url, struct error *error)
{
    struct words environment = {0};
    words_add(&environment, URL_VARIABLE "=%s", url);
    for (char **variable = environ; *variable; variable++) {
        words_add(&environment, "%s", *variable);
    }
    const struct process_request request = {.command = "/proc/self/exe " FETCH_ARGUMENT,
                                            .environment = environment.items,
                                            .folder = folder,
                                            .limits.seconds = FETCH_SECONDS};
    struct process_result result;
    struct capture capture = {0};
    int status = process_run(&result, &request, &capture, error);
    if (status == 0 && (result.end != PROCESS_EXITED || result.code != 0)) {
        char *tail = capture_tail(&capture);
        status = fail(error, "fetching it failed (%s)", *tail ? tail + 1 : "it was stopped");
        free(tail);
    }
    capture_free(&capture);
    words_free(&environment);
    return status;
}

static bool open_if_it_has(git_repository **mirror, const char *folder, const git_oid *commit)
{
    git_tree *tree =
        git_repository_open_bare(mirror, folder) == 0 ? tree_of_commit(*mirror, commit) : NULL;
    bool has = tree != NULL;
    git_tree_free(tree);
    if (!has) {
        git_repository_free(*mirror);
        *mirror = NULL;
    }
    return has;
}

int mirror_open(git_repository **mirror, const char *mirror_folder, const char *url,
                const git_oid *commit, struct error *error)
{
    struct digest *name = digest_new();
    digest_add_text(name, url);
    char *folder = format_text("%s/%.32s", mirror_folder, digest_finish(name).hex);
    int status = 0;
    if (!open_if_it_has(mirror, folder, commit)) {
        status = make_folders(folder, error) < 0 ? -1 : fetch(folder, url, error);
        if (status == 0 && !open_if_it_has(mirror, folder, commit)) {
            status = fail(error, "no branch or tag of its remote has commit %.10s",
                          git_oid_tostr_s(commit));
        }
    }
    free(folder);
    return status;
}
