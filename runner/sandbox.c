#include "runner/sandbox.h"

#include <errno.h>
#include <glob.h>
#include <libgen.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define PROGRAM_INSIDE "/abbench/abbench"
#define LIBRARIES "bundled-libs"
enum { NOBODY = 65534, DEFAULT_PROCESSES = 4096 };

/* Of /etc, only what compilers and drivers read: the rest may hold secrets. */
static const char *const system_paths[] = {"/usr",
                                           "/bin",
                                           "/sbin",
                                           "/lib",
                                           "/lib32",
                                           "/lib64",
                                           "/sys",
                                           "/etc/alternatives",
                                           "/etc/ld.so.cache",
                                           "/etc/ld.so.conf",
                                           "/etc/ld.so.conf.d",
                                           "/etc/localtime",
                                           "/etc/os-release",
                                           "/etc/passwd",
                                           "/etc/group",
                                           "/etc/nsswitch.conf",
                                           "/etc/ssl/certs",
                                           "/etc/OpenCL",
                                           "/etc/vulkan"};
static const char *const network_paths[] = {"/etc/resolv.conf", "/etc/hosts"};
static const char *const gpu_devices[] = {"/dev/nvidia*", "/dev/dri", "/dev/kfd", "/dev/dxg"};

/* Ends with NULL. */
static void add_all(struct words *words, ...)
{
    va_list arguments;
    va_start(arguments, words);
    for (const char *word; (word = va_arg(arguments, const char *));) {
        words_add(words, "%s", word);
    }
    va_end(arguments);
}

void sandbox_init(struct sandbox *sandbox)
{
    uint64_t memory = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    *sandbox = (struct sandbox){.memory_bytes = memory / 10 * 9,
                                .processes = DEFAULT_PROCESSES,
                                .user = geteuid() == 0 ? NOBODY : 0};
    sandbox_keep_private(sandbox, getenv("HOME"));
}

void sandbox_free(struct sandbox *sandbox)
{
    words_free(&sandbox->mounts);
    words_free(&sandbox->variables);
    words_free(&sandbox->private_paths);
    words_free(&sandbox->common_arguments);
    words_free(&sandbox->launcher_environment);
}

void sandbox_keep_private(struct sandbox *sandbox, const char *path)
{
    char *resolved = path ? realpath(path, NULL) : NULL;
    if (resolved && strcmp(resolved, "/") != 0) {
        words_add(&sandbox->private_paths, "%s", resolved);
    }
    free(resolved);
}

/* What follows `folder` in `path`: "" for the folder itself, NULL if it is not inside. */
static const char *path_below(const char *path, const char *folder)
{
    size_t length = strlen(folder);
    bool inside = strncmp(path, folder, length) == 0 && (path[length] == '/' || !path[length]);
    return inside ? path + length : NULL;
}

/* Mounts it under the name that the operator uses, and covers what is private below it. */
static void add_mount(struct words *arguments, const struct sandbox *sandbox, const char *path)
{
    char *resolved = realpath(path, NULL);
    if (!resolved) {
        return;
    }
    /* bubblewrap would make the folders above it for their owner alone. */
    char *partial = copy_text(path);
    for (char *slash = partial; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        add_all(arguments, "--dir", partial, NULL);
    }
    add_all(arguments, "--ro-bind", resolved, path, NULL);
    const struct words *private_paths = &sandbox->private_paths;
    for (size_t i = 0; i < private_paths->count; i++) {
        struct stat status;
        const char *below = path_below(private_paths->items[i], resolved);
        for (size_t j = 0; below && j < private_paths->count; j++) {
            const char *outer = private_paths->items[j];
            const char *within = path_below(private_paths->items[i], outer);
            bool covered = within && (*within || j < i) && path_below(outer, resolved);
            below = covered ? NULL : below;
        }
        if (!below || stat(private_paths->items[i], &status) != 0) {
            continue;
        }
        char *inside = format_text("%s%s", path, below);
        if (S_ISDIR(status.st_mode)) {
            add_all(arguments, "--tmpfs", inside, "--remount-ro", inside, NULL);
        } else {
            add_all(arguments, "--ro-bind", "/dev/null", inside, NULL);
        }
        free(inside);
    }
    free(partial);
    free(resolved);
}

static int check_mount(const struct sandbox *sandbox, const char *path, struct error *error)
{
    char *resolved = realpath(path, NULL);
    int status = 0;
    if (!resolved || *path != '/') {
        status = fail(error, "cannot mount %s in the sandbox: %s", path,
                      resolved ? "give its absolute path" : strerror(errno));
    }
    for (size_t i = 0; status == 0 && i < sandbox->private_paths.count; i++) {
        if (strcmp(resolved, "/") == 0 || strcmp(resolved, sandbox->private_paths.items[i]) == 0) {
            status = fail(error, "%s stays out of the sandbox; mount only the toolchain inside it",
                          resolved);
        }
    }
    free(resolved);
    return status;
}

/* A bundle carries one for hosts that have none. */
static int find_bubblewrap(struct sandbox *sandbox, const char *own_folder, struct error *error)
{
    const char *search_path = getenv("PATH");
    char *folders = format_text("%s:%s", search_path ? search_path : "/usr/bin", own_folder);
    char *rest = folders;
    for (const char *folder; !sandbox->common_arguments.count && (folder = strsep(&rest, ":"));) {
        char *path = format_text("%s/bwrap", folder);
        if (*folder == '/' && access(path, X_OK) == 0) {
            words_add(&sandbox->common_arguments, "%s", path);
            words_add(&sandbox->launcher_environment, "LD_LIBRARY_PATH=%s/" LIBRARIES, own_folder);
        }
        free(path);
    }
    free(folders);
    return sandbox->common_arguments.count ? 0
                                           : fail(error, "there is no bwrap; install bubblewrap");
}

static void add_isolation(struct words *arguments, const struct sandbox *sandbox)
{
    /* As PID 1 the supervisor ignores signals from inside, and everything ends with it. */
    add_all(arguments, "--unshare-pid", "--as-pid-1", "--unshare-ipc", "--unshare-uts",
            "--unshare-cgroup-try", "--die-with-parent", "--new-session", "--cap-drop", "ALL",
            NULL);
    if (sandbox->user) {
        /* A user namespace would leave the command root to the host's files and limits. */
        add_all(arguments, "--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID", "--cap-add",
                "CAP_KILL", NULL);
    }
    add_all(arguments, "--proc", "/proc", "--dev", "/dev", NULL);
    for (size_t i = 0; i < COUNT_OF(gpu_devices); i++) {
        glob_t found = {0};
        glob(gpu_devices[i], 0, NULL, &found);
        for (size_t j = 0; j < found.gl_pathc; j++) {
            add_all(arguments, "--dev-bind", found.gl_pathv[j], found.gl_pathv[j], NULL);
        }
        globfree(&found);
    }
}

int sandbox_prepare(struct sandbox *sandbox, struct error *error)
{
    for (size_t i = 0; i < sandbox->mounts.count; i++) {
        if (check_mount(sandbox, sandbox->mounts.items[i], error) < 0) {
            return -1;
        }
    }
    char *program = realpath("/proc/self/exe", NULL);
    if (!program) {
        return fail(error, "cannot find abbench's own file: %s", strerror(errno));
    }
    char *program_copy = copy_text(program);
    const char *own_folder = dirname(program_copy);
    struct words *arguments = &sandbox->common_arguments;
    int status = find_bubblewrap(sandbox, own_folder, error);
    if (status == 0) {
        add_isolation(arguments, sandbox);
        add_all(arguments, "--dir", "/abbench", "--ro-bind", program, PROGRAM_INSIDE, NULL);
        words_add(arguments, "--ro-bind-try");
        words_add(arguments, "%s/" LIBRARIES, own_folder);
        words_add(arguments, "/abbench/" LIBRARIES);
    }
    free(program_copy);
    free(program);
    return status;
}

struct words sandbox_launcher(const struct sandbox *sandbox, const struct sandbox_view *view)
{
    struct words arguments = {0};
    for (size_t i = 0; i < sandbox->common_arguments.count; i++) {
        words_add(&arguments, "%s", sandbox->common_arguments.items[i]);
    }
    /* On disk, because a file system in memory would get round the memory limit. */
    const char *const scratch_mounts[][2] = {{"tmp", "/tmp"}, {"shm", "/dev/shm"}};
    for (size_t i = 0; i < COUNT_OF(scratch_mounts); i++) {
        words_add(&arguments, "--bind");
        words_add(&arguments, "%s/%s", view->scratch, scratch_mounts[i][0]);
        words_add(&arguments, "%s", scratch_mounts[i][1]);
    }
    for (size_t i = 0; i < COUNT_OF(system_paths); i++) {
        add_mount(&arguments, sandbox, system_paths[i]);
    }
    for (size_t i = 0; i < sandbox->mounts.count; i++) {
        add_mount(&arguments, sandbox, sandbox->mounts.items[i]);
    }
    bool has_network = view->building && sandbox->build_has_network;
    for (size_t i = 0; has_network && i < COUNT_OF(network_paths); i++) {
        add_mount(&arguments, sandbox, network_paths[i]);
    }
    if (!has_network) {
        add_all(&arguments, "--unshare-net", NULL);
    }
    add_all(&arguments, "--bind", view->tree, SANDBOX_TREE, NULL);
    if (view->judged) {
        add_all(&arguments, "--ro-bind", view->judged, SANDBOX_JUDGED, NULL);
    }
    if (view->shared) {
        add_all(&arguments, view->makes_shared ? "--bind" : "--ro-bind", view->shared,
                SANDBOX_SHARED, NULL);
    }
    add_all(&arguments, "--remount-ro", "/dev", "--remount-ro", "/", "--chdir", "/", "--unsetenv",
            "LD_LIBRARY_PATH", PROGRAM_INSIDE, SUPERVISOR_ARGUMENT, NULL);
    return arguments;
}

static void pass_on(struct words *environment, const char *name)
{
    if (getenv(name)) {
        words_set_variable(environment, name, getenv(name));
    }
}

struct words sandbox_environment(const struct sandbox *sandbox)
{
    struct words environment = {0};
    add_all(&environment, "PATH=/usr/local/cuda/bin:/usr/local/bin:/usr/bin:/bin", "HOME=/tmp",
            "LANG=C.UTF-8", NULL);
    pass_on(&environment, "CUDA_VISIBLE_DEVICES");
    for (size_t i = 0; i < sandbox->variables.count; i++) {
        pass_on(&environment, sandbox->variables.items[i]);
    }
    return environment;
}
