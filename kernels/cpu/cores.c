#include "kernels/cpu/cores.h"

#include <limits.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_CPUS = 8192, LINE_BYTES = 2 * PATH_MAX };

static FILE *open_in(const char *directory, const char *name)
{
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", directory, name);
    return fopen(path, "re");
}

/* The first or second number of a file; 0 for a word such as "max", or for no file. */
static long long read_number(const char *directory, const char *name, bool second)
{
    char line[64] = "";
    FILE *file = open_in(directory, name);
    if (!file) {
        return 0;
    }
    const char *field = fgets(line, sizeof line, file);
    fclose(file);
    if (field && second) {
        field = strchr(field, ' ');
    }
    return field ? strtoll(field, NULL, 10) : 0;
}

static unsigned quota_of(const char *directory, bool v2)
{
    long long quota = read_number(directory, v2 ? "cpu.max" : "cpu.cfs_quota_us", false);
    long long period = read_number(directory, v2 ? "cpu.max" : "cpu.cfs_period_us", v2);
    if (quota <= 0 || period <= 0 || quota / period >= MAX_CPUS) {
        return 0;
    }
    return (unsigned)((quota - 1) / period + 1);
}

static unsigned tighter(unsigned a, unsigned b)
{
    return a == 0 || (b != 0 && b < a) ? b : a;
}

static bool lists_cpu(const char *comma_separated)
{
    char padded[256];
    snprintf(padded, sizeof padded, ",%s,", comma_separated);
    return strstr(padded, ",cpu,") != NULL;
}

/* Reads the quotas from `group` up to the top of its mount. */
static unsigned quota_in_mount(const char *root, char *mountinfo_line, const char *group, bool v2)
{
    char mounted[PATH_MAX];
    char mount_point[PATH_MAX];
    char type[16];
    char options[200];
    const char *tail = strstr(mountinfo_line, " - ");
    if (!tail || sscanf(mountinfo_line, "%*s %*s %*s %4095s %4095s", mounted, mount_point) != 2 ||
        sscanf(tail, " - %15s %*s %199s", type, options) != 2 ||
        strcmp(type, v2 ? "cgroup2" : "cgroup") != 0 || (!v2 && !lists_cpu(options))) {
        return 0;
    }
    /* A container mounts only its own branch of the hierarchy. */
    size_t hidden = strcmp(mounted, "/") == 0 ? 0 : strlen(mounted);
    const char *below = strncmp(group, mounted, hidden) == 0 ? group + hidden : "";
    char directory[PATH_MAX];
    if (snprintf(directory, sizeof directory, "%s%s%s", root, mount_point, below) >= PATH_MAX) {
        return 0;
    }
    char *top_end = directory + strlen(root) + strlen(mount_point);
    unsigned quota = quota_of(directory, v2);
    for (char *slash; (slash = strrchr(top_end, '/'));) {
        *slash = '\0';
        quota = tighter(quota, quota_of(directory, v2));
    }
    return quota;
}

static unsigned quota_of_group(const char *root, const char *group, bool v2)
{
    FILE *mounts = open_in(root, "proc/self/mountinfo");
    if (!mounts) {
        return 0;
    }
    unsigned quota = 0;
    char line[LINE_BYTES];
    while (fgets(line, sizeof line, mounts)) {
        quota = tighter(quota, quota_in_mount(root, line, group, v2));
    }
    fclose(mounts);
    return quota;
}

unsigned cpu_cgroup_quota(const char *root)
{
    FILE *groups = open_in(root, "proc/self/cgroup");
    if (!groups) {
        return 0;
    }
    unsigned quota = 0;
    char line[LINE_BYTES];
    while (fgets(line, sizeof line, groups)) {
        char *rest = line;
        strsep(&rest, ":");
        const char *controllers = strsep(&rest, ":");
        const char *group = strsep(&rest, "\n");
        if (group && (*controllers == '\0' || lists_cpu(controllers))) {
            quota = tighter(quota, quota_of_group(root, group, *controllers == '\0'));
        }
    }
    fclose(groups);
    return quota;
}

unsigned cpu_usable_cores(void)
{
    cpu_set_t mask[MAX_CPUS / CPU_SETSIZE];
    int allowed = sched_getaffinity(0, sizeof mask, mask) == 0 ? CPU_COUNT_S(sizeof mask, mask) : 1;
    return tighter((unsigned)allowed, cpu_cgroup_quota(""));
}
