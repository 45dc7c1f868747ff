/*
 * A stand-in for libnvidia-ml.so.1 with one device, whose state is the folder $HOME/gpu. A live
 * process is on the device if processes/ has a file named after its id.
 */
#include <dirent.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#define EXPORT(name, ...)                                                                          \
    __attribute__((visibility("default"))) int name(__VA_ARGS__);                                  \
    int name(__VA_ARGS__)

struct process_info {
    unsigned pid;
    unsigned long long memory;
    unsigned gpu_instance, compute_instance;
};

struct path {
    char text[PATH_MAX];
};

static struct path path_of(const char *name)
{
    struct path path;
    snprintf(path.text, sizeof path.text, "%s/gpu/%s", getenv("HOME"), name);
    return path;
}

static unsigned long long number_in(const char *name)
{
    char text[32] = "";
    FILE *file = fopen(path_of(name).text, "re");
    if (file) {
        text[fread(text, 1, sizeof text - 1, file)] = '\0';
        fclose(file);
    }
    return strtoull(text, NULL, 0);
}

static unsigned list_processes(struct process_info *found)
{
    unsigned count = 0;
    DIR *folder = opendir(path_of("processes").text);
    for (const struct dirent *entry; folder && count < 8 && (entry = readdir(folder));) {
        pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
        if (pid > 0 && kill(pid, 0) == 0) {
            found[count++].pid = pid + number_in("pid-offset");
        }
    }
    if (folder) {
        closedir(folder);
    }
    return count;
}

EXPORT(nvmlInit_v2, void)
{
    return 0;
}

EXPORT(nvmlDeviceGetCount_v2, unsigned *count)
{
    *count = 1;
    return 0;
}

EXPORT(nvmlDeviceGetHandleByIndex_v2, unsigned index, void **handle)
{
    *handle = NULL;
    return index != 0;
}

EXPORT(nvmlDeviceGetName, void *handle, char *name, unsigned size)
{
    return snprintf(name, size, "Stand-in GPU") < 0 || handle;
}

EXPORT(nvmlDeviceGetUUID, void *handle, char *uuid, unsigned size)
{
    return snprintf(uuid, size, "GPU-stand-in") < 0 || handle;
}

EXPORT(nvmlDeviceGetClockInfo, void *handle, int clock, unsigned *mhz)
{
    *mhz = 1980;
    return handle || clock != 1;
}

EXPORT(nvmlDeviceGetTemperature, void *handle, int sensor, unsigned *celsius)
{
    *celsius = 51;
    return handle || sensor != 0;
}

EXPORT(nvmlDeviceGetCurrentClocksThrottleReasons, void *handle, unsigned long long *reasons)
{
    *reasons = number_in("reasons");
    return handle != NULL;
}

EXPORT(nvmlDeviceGetTotalEnergyConsumption, void *handle, unsigned long long *millijoules)
{
    *millijoules = number_in("millijoules");
    return handle != NULL;
}

EXPORT(nvmlDeviceGetMemoryInfo, void *handle, unsigned long long *total_free_used)
{
    struct process_info found[8];
    total_free_used[2] = (1 + list_processes(found)) * (500ULL << 20);
    return handle != NULL;
}

EXPORT(nvmlDeviceGetComputeRunningProcesses_v3, void *handle, unsigned *count,
       struct process_info *found)
{
    *count = number_in("hides-processes") ? 0 : list_processes(found);
    return handle != NULL;
}
