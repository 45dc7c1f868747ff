#include "sys/process_table.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The kernel's fixed inode number for the first PID namespace. */
#define HOST_PID_NAMESPACE 0xeffffffcU

struct status {
    char text[4096];
};

static void read_status(struct status *status, pid_t process)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/status", process);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t length = fd < 0 ? 0 : read(fd, status->text, sizeof status->text - 1);
    status->text[length > 0 ? length : 0] = '\0';
    if (fd >= 0) {
        close(fd);
    }
}

/* `label` starts with a line break, which the kernel escapes in a process's own name. */
static uint64_t status_number(const struct status *status, const char *label)
{
    const char *line = strstr(status->text, label);
    return line ? strtoull(line + strlen(label), NULL, 10) : 0;
}

pid_t process_parent(pid_t process)
{
    struct status status;
    read_status(&status, process);
    return (pid_t)status_number(&status, "\nPPid:");
}

bool process_is_in_family_of(pid_t process, pid_t ancestor)
{
    while (process > 0 && process != ancestor) {
        process = process_parent(process);
    }
    return process > 0;
}

void process_for_each(void (*visit)(pid_t process, void *data), void *data)
{
    DIR *proc = opendir("/proc");
    if (!proc) {
        return;
    }
    for (const struct dirent *entry; (entry = readdir(proc));) {
        pid_t process = (pid_t)strtol(entry->d_name, NULL, 10);
        if (process > 0) {
            visit(process, data);
        }
    }
    closedir(proc);
}

static void add_usage(pid_t process, void *data)
{
    struct process_usage *usage = data;
    struct status status;
    if (process != getpid()) {
        read_status(&status, process);
        usage->threads += status_number(&status, "\nThreads:");
        usage->memory_bytes +=
            1024 * (status_number(&status, "\nRssAnon:") + status_number(&status, "\nRssShmem:"));
    }
}

struct process_usage process_usage_of_others(void)
{
    struct process_usage usage = {0};
    process_for_each(add_usage, &usage);
    return usage;
}

bool process_ids_are_the_hosts(void)
{
    struct stat namespace;
    return stat("/proc/self/ns/pid", &namespace) == 0 && namespace.st_ino == HOST_PID_NAMESPACE;
}
